from datetime import UTC, datetime

import pytest

from sakuin.events import Article, Keyword, ReadOptions
from sakuin.files import Report
from sakuin_stream.kafka import GapError, Replay, admin_client
from tests.kafka.commands import delete_before, produce


def test_the_newest_version_wins_however_records_are_keyed(cluster):
    def put(value, **where):
        produce(cluster.connection, cluster.topics.articles, [value], **where)

    put({"id": "a", "title": "new", "updated_at": "2024-01-02T00:00Z"}, partition=1)
    put({"id": "a", "title": "old", "updated_at": "2024-01-01T00:00Z"}, key="other")
    put({"id": "b", "title": "later"}, timestamp=2000)
    put({"id": "b", "title": "earlier"}, timestamp=1000, partition=1)
    put({"id": "c"})
    put(None, key="c", partition=1)

    titles = {article.id: article.title for article in Replay(cluster).current_articles()}
    assert titles == {"a": "new", "b": "later"}


def test_unreadable_records_are_counted_with_their_place(cluster):
    values = [b"\xff", {"key": 1, "text": "kept"}, [1]]
    produce(cluster.connection, cluster.topics.articles, values)
    report = Report()
    replay = Replay(cluster, ReadOptions({"id": "key"}), lambda *_: report)

    assert replay.current_articles() == [Article("1", body="kept")]
    assert (report.taken, report.refused) == (1, 2)
    assert report.first_refusal.place == f"{cluster.topics.articles}, partition 0, offset 0"


def test_keywords_apply_in_the_order_of_their_offsets(cluster):
    topic = cluster.topics.keywords
    produce(cluster.connection, topic, [{"keyword": "喘息"}], key="喘息", timestamp=2000)
    produce(cluster.connection, topic, [None], key="喘息", timestamp=1000)
    assert Replay(cluster).keywords() == [Keyword("喘息"), Keyword("喘息", deleted=True)]


def test_articles_lost_to_retention_are_refused(cluster):
    produce(cluster.connection, cluster.topics.articles, [{"id": 1}, {"id": 2}])
    delete_before(cluster.connection, cluster.topics.articles, 1)
    with pytest.raises(GapError):
        Replay(cluster).current_articles()


def test_expired_clicks_matter_only_inside_the_window(cluster):
    def day(number):
        return datetime(2024, 1, number, tzinfo=UTC)

    for number in 1, 10, 20:
        click, at = {"user_id": "u", "item_id": number}, int(day(number).timestamp() * 1000)
        produce(cluster.connection, cluster.topics.clicks, [click], timestamp=at)
    delete_before(cluster.connection, cluster.topics.clicks, 1)
    report = Report()
    replay = Replay(cluster, track=lambda *_: report)

    assert [click.item_id for click in replay.clicks(since=day(15))] == ["10", "20"]
    assert "has deleted the oldest" in report.notes[0]
    with pytest.raises(GapError):
        list(replay.clicks(since=day(5)))


def test_a_replay_joins_no_group(cluster):
    with admin_client(cluster.connection) as admin:
        before = {group["group_id"] for group in admin.list_groups()}
        Replay(cluster).current_articles()
        assert {group["group_id"] for group in admin.list_groups()} <= before
