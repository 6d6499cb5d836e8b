import asyncio
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from sakuin.events import Article, Edit, Keyword
from sakuin.index.catalog import Catalog
from sakuin_stream.kafka import (
    BrokerError,
    Cluster,
    Replay,
    Topics,
    TopicSpec,
    ensure_topics,
    free_port,
    read_to_end,
    send,
)
from tests.kafka.commands import on, sakuin

MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
TUESDAY = datetime(2024, 1, 2, tzinfo=UTC)


def catalog(cluster):
    replay = Replay(cluster)
    return Catalog.of(replay.keywords(), replay.edits())


def test_files_reach_topics_that_did_not_exist(connection, prefix, tmp_path):
    files = {
        "articles": "id,タイトル,本文\n1,肺がん,治療\n,no id,\n",
        "clicks": "user_id,item_id\nu,1\n",
        "keywords": "肺がん\n",
        "edits": "keyword,id,action\n肺がん,1,pin\n",
    }
    cluster, options = Cluster(connection, Topics(prefix)), []
    for kind, text in files.items():
        (tmp_path / kind).write_text(text, encoding="utf-8")
        options += [f"--{kind}", tmp_path / kind]

    said = sakuin("send", *on(cluster), "--partitions", 2, *options).stderr

    assert "1 taken, 1 refused" in said
    assert all(f"Sent 1 to {prefix}.{kind}" in said for kind in files)
    replay = Replay(cluster)
    assert replay.current_articles() == [Article("1", "肺がん", "治療")]
    assert [click.item_id for click in replay.clicks()] == ["1"]
    assert replay.keywords() == [Keyword("肺がん")]
    assert replay.edits() == [Edit("1", "pin", "肺がん")]


def test_the_last_of_many_undated_versions_wins(cluster):
    versions = [Article(str(n % 7), f"v{n}", "本文" * 1000) for n in range(2100)]
    assert send(cluster, articles=versions).counts == {cluster.topics.articles: 2100}
    assert Replay(cluster).current_articles() == versions[-7:]


def test_a_fresh_send_leaves_the_editors_work_alone(cluster):
    listed = [Keyword("COVID-19"), Keyword("喘息"), Keyword("糖尿病")]
    send(cluster, keywords=listed)
    renamed = Keyword("ｃｏｖｉｄ-19", synonyms=("新型コロナ",), by="editor", at=MONDAY)
    removed = Keyword("喘息", deleted=True, by="editor", at=MONDAY)
    blocked = Edit("1", "block", "糖尿病", by="editor", at=MONDAY)
    send(cluster, keywords=[renamed, removed], edits=[blocked])

    typed = Keyword("糖尿病", type="disease")
    sent = send(cluster, keywords=[*listed[:2], typed], edits=[Edit("1", "pin", "糖尿病")])

    assert len(sent.outdated) == 3
    assert catalog(cluster) == Catalog.of([renamed, typed], [blocked])


def test_a_later_time_or_overwrite_replaces_an_editors_change(cluster):
    edited = [Keyword(word, deleted=True, at=MONDAY) for word in ("喘息", "肺がん")]
    send(cluster, keywords=edited)
    later = Keyword("喘息", at=TUESDAY)
    send(cluster, keywords=[later])
    send(cluster, keywords=[Keyword("肺がん")], overwrite=True)
    assert catalog(cluster) == Catalog.of([later, Keyword("肺がん")])


def test_an_article_at_the_size_limit_fits(cluster):
    article = Article("long", body="薬" * 2_000_000)
    send(cluster, articles=[article])
    assert Replay(cluster).current_articles() == [article]


def test_a_record_too_large_for_the_users_topic_costs_no_other(connection, prefix):
    cluster = Cluster(connection, Topics(prefix), partitions=1)
    small = TopicSpec(cluster.topics.articles, "delete", 1, {"max.message.bytes": "1048588"})
    ensure_topics(connection, [small])
    first = Article("a", body="薬" * 300_000)

    sent = send(
        cluster, articles=[first, replace(first, id="b", body=first.body * 2), Article("c")]
    )

    assert [message[:3] for message in sent.too_large] == ["'b'"]
    assert [record.key for record in read_to_end(connection, small.name)] == [b"a", b"c"]


def test_a_caller_may_be_running_an_event_loop(cluster):
    async def main():
        send(cluster, articles=[Article("a")])

    asyncio.run(main())
    assert [article.id for article in Replay(cluster).current_articles()] == ["a"]


def test_a_broker_that_goes_away_fails_the_send(broker, cluster, monkeypatch):
    monkeypatch.setattr("sakuin_stream.kafka.delivery.CONFIRM_SECONDS", 0.5)

    def articles():
        yield Article("before")
        broker.stop()
        yield Article("after")

    try:
        with pytest.raises(BrokerError, match="has stopped answering"):
            send(cluster, articles=articles())
    finally:
        broker.start()


def test_an_absent_broker_is_one_clear_line(tmp_path):
    (tmp_path / "keywords.txt").write_text("asthma\n")
    address = f"127.0.0.1:{free_port()}"
    done = sakuin("send", "--broker", address, "--keywords", tmp_path / "keywords.txt", check=False)
    assert f"Cannot use Kafka at {address}: Connection refused" in done.stderr
