"""One worker in ordinary use."""

import base64
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import orjson

from sakuin.events import Article, Edit, Keyword
from sakuin_stream.kafka import read_listings
from sakuin_stream.worker.coordination.control import FORMAT
from sakuin_stream.worker.coordination.generation import control_topic
from tests.kafka.commands import on, produce, sakuin
from tests.kafka.worker.story import history, listed_ids, rejects
from tests.kafka.workers import until


def test_a_worker_publishes_what_the_file_backfill_gives(cluster, story, start):
    story.tell(cluster, 300)
    worker = start().wait_caught_up()
    assert all(len(values) == 1 for values in history(cluster, "listings").values())
    for _ in range(5):
        story.tell(cluster)
    worker.wait_caught_up().wait_ready()
    story.check(cluster)

    assert worker.get("/healthz") == (200, "ok\n")
    assert worker.metric("sakuin_index_articles") == len(story.tags())
    assert worker.metric("sakuin_listings_published_total") >= len(story.listings())
    assert worker.metric("sakuin_latency_seconds_count") > 0
    assert 0 <= worker.metric("sakuin_unknown_word_share") < 0.5
    until(lambda: worker.metric("sakuin_lag_records") == 0)
    (generation,) = orjson.loads(sakuin("status", *on(cluster), "--json").stdout)["generations"]
    assert (generation["role"], generation["model"]) == ("active", story.model.id)
    assert [each["shards"] for each in generation["workers"]] == [[0, 1]]
    assert set(generation["lag"].values()) == {0}

    published = history(cluster, "listings")
    assert worker.stop() == 0
    entries = [orjson.loads(line) for line in worker.log().splitlines()]
    assert {e["level"] for e in entries if e["logger"].startswith("sakuin")} == {"info"}
    assert worker.token not in worker.log()
    assert "No worker is publishing" in sakuin("status", *on(cluster), check=False).stderr
    worker.start().wait_ready().wait_caught_up()
    assert history(cluster, "listings") == published


def test_keywords_edits_and_deletes_take_effect_while_running(cluster, story, start):
    worker = start()
    articles = [story.article(title=f"Zyxomab の第{n}報") for n in range(3)]
    story.send(cluster, articles=articles)
    worker.wait_caught_up()

    def after(**events):
        story.send(cluster, **events)
        worker.wait_caught_up()
        pages = {name: orjson.loads(page) for name, page in read_listings(cluster).items()}
        found = {n: p for n, p in pages.items() if n.lower() == "zyxomab"}
        return {name: {item["id"] for item in page["items"]} for name, page in found.items()}

    a, b, c = (article.id for article in articles)
    assert after(keywords=[Keyword("Zyxomab")]) == {"Zyxomab": {a, b, c}}
    assert after(keywords=[Keyword("ZYXOMAB")]) == {"ZYXOMAB": {a, b, c}}
    assert after(edits=[Edit(a, "block")]) == {"ZYXOMAB": {b, c}}
    assert after(articles=[Article(b, deleted=True)]) == {"ZYXOMAB": {c}}
    assert history(cluster, "tags")[b][-1] is None
    assert after(articles=[articles[1]]) == {"ZYXOMAB": {c}}
    assert after(keywords=[Keyword("zyxomab", deleted=True)]) == {}
    story.check(cluster)


def test_unreadable_records_are_rejected_and_the_stream_goes_on(cluster, connection, story, start):
    topics = cluster.topics
    bad = {
        topics.articles: [b"\xff\xfe{", b"[1]", b'{"title": "no id"}', b"", b"[" * 100_000],
        topics.clicks: [b'{"user_id": "u"}'],
        topics.keywords: [b'{"keyword": ""}'],
        topics.edits: [b'{"id": "a", "action": "burn"}'],
    }
    for topic, values in bad.items():
        produce(connection, topic, values, key="key")
    story.tell(cluster)
    worker = start().wait_caught_up()
    story.check(cluster)
    found = rejects(cluster)
    assert {(r["topic"], r["offset"]): base64.b64decode(r["value_base64"]) for r in found} == {
        (topic, offset): value for topic in bad for offset, value in enumerate(bad[topic])
    }
    assert all(reject["reason"] for reject in found)
    assert worker.metric("sakuin_rejects_total") == len(found)


def test_the_clock_brings_articles_in_and_takes_them_out(cluster, story, start):
    story.settings = replace(story.settings, retention=timedelta(days=365))
    worker = start("first", "--retention", "365d").wait_ready()
    title, now = story.model.keywords[0].keyword, datetime.now(UTC)
    soon = now + timedelta(seconds=5)
    articles = [
        story.article("future", title=title, published_at=soon),
        story.article("distant", title=title, published_at=now + timedelta(days=1)),
        story.article("expiring", title=title, published_at=soon - timedelta(days=365)),
        story.article("expired", title=title, published_at=now - timedelta(days=366)),
    ]
    story.send(cluster, articles=articles)
    worker.wait_caught_up()
    early = listed_ids(cluster)
    assert early == {"expiring"} or datetime.now(UTC) >= soon
    until(lambda: listed_ids(cluster) == {"future"})
    assert datetime.now(UTC) >= soon
    until(lambda: worker.metric("sakuin_index_articles") == 2)
    worker.wait_caught_up()
    story.check(cluster)


def test_topics_of_a_later_release_are_refused(cluster, connection, start):
    control = control_topic(cluster.topics)
    cluster.ensure([control])
    produce(connection, control.name, [{"format": FORMAT + 1}], key="active ")
    worker = start()
    assert worker.process.wait() == 1
    assert "Upgrade Sakuin" in worker.log()
    assert "Traceback" not in worker.log()


def test_of_two_workers_with_one_name_the_earlier_stops(cluster, story, start):
    story.tell(cluster)
    earlier = start("first", "--name", "twin").wait_ready()
    later = start("second", "--name", "twin")
    assert earlier.process.wait() == 1
    assert "its own --name" in earlier.log()
    story.tell(cluster)
    later.wait_caught_up()
    story.check(cluster)
