"""Topics are read with the same options as files."""

from datetime import UTC, datetime

from sakuin.events import parse_listing
from sakuin_stream.kafka import read_listings
from tests.kafka.commands import on, produce, sakuin


def test_chosen_columns_and_zone_apply_to_a_worker_and_to_a_replay(cluster, model_dir, start):
    options = ["--field", "id=slug", "--field", "body=post.html", "--timezone", "Asia/Tokyo"]
    article = {"slug": "a", "post": {"html": "<p>ゾルゲルタの話。</p>"}, "date": "2024/1/5 9:00"}
    produce(cluster.connection, cluster.topics.keywords, [{"term": "ゾルゲルタ"}], key="ゾルゲルタ")
    produce(cluster.connection, cluster.topics.articles, [article])
    options += ["--min-score", 0]
    start("first", *options).wait_caught_up()

    published = read_listings(cluster)["ゾルゲルタ"]
    (item,) = parse_listing(published).items
    assert (item.id, item.reason) == ("a", "mention")
    assert item.published_at == datetime(2024, 1, 5, tzinfo=UTC)
    replayed = sakuin("backfill", *on(cluster), "--model", model_dir, "--out", "-", *options)
    assert published.decode() in replayed.stdout.splitlines()
