"""Neither a backlog nor a long life makes the worker or its topics grow."""

import re
import shutil
import signal
from contextlib import ExitStack

import psutil
from confluent_kafka import Producer

from sakuin.events import to_json
from sakuin_stream.kafka import read_to_end
from tests.kafka.worker.story import history
from tests.kafka.worker.topics import configure
from tests.kafka.workers import until

MEGABYTE = 1 << 20


def test_a_backlog_does_not_grow_memory(cluster, connection, story, start):
    story.tell(cluster)
    worker = start().wait_caught_up()
    process = psutil.Process(worker.process.pid)
    peak = at_rest = process.memory_info().rss
    article = story.article(body="とても長い本文です。" * 3_000)
    story.note(articles=[article])
    worker.pause()
    repeats = 300 * MEGABYTE // len(to_json(article))
    producer = Producer({"bootstrap.servers": connection.broker, "compression.type": "zstd"})
    for _ in range(repeats):  # so well packed that a single fetch holds them all
        producer.produce(cluster.topics.articles, to_json(article), partition=0)
    assert producer.flush(120) == 0
    worker.resume()

    def through():
        nonlocal peak
        peak = max(peak, process.memory_info().rss)
        return worker.metric("sakuin_records_read_total") >= 2 * repeats

    until(through)
    worker.wait_caught_up()
    story.check(cluster)
    print(f"\n300 MB backlog: memory grew by {(peak - at_rest) // MEGABYTE} MB")
    assert peak - at_rest < 100 * MEGABYTE


# With no collector, only what nothing refers to is freed. SIGUSR1 renews every lane.
COUNT_LOADED = """
import gc, signal, sys
from sakuin.index.listings import Listings
from sakuin.index.neighbours import Neighbours
from sakuin_stream.worker.lanes.keeper import Keeper
gc.disable()
gc.collect = gc.freeze = lambda *_: None
def alive(kind):
    return [each for each in gc.get_objects() if type(each) is kind]
signal.signal(signal.SIGUSR1, lambda *_: [keeper.renew() for keeper in alive(Keeper)])
def count(*_):
    print("loaded", len(alive(Neighbours)), len(alive(Listings)), file=sys.stderr, flush=True)
signal.signal(signal.SIGUSR2, count)
"""


def test_a_lane_that_is_replaced_frees_its_indexes_and_pages(cluster, story, start):
    story.tell(cluster)
    worker = start(preamble=COUNT_LOADED).wait_caught_up()
    worker.process.send_signal(signal.SIGUSR1)
    for pattern, lane in ("*.matches", "index"), ("listings", "listings"):
        with configure(cluster, pattern, {"max.message.bytes": 100}):
            story.tell(cluster)
            until(lambda n=lane: any(n in each["lane"] for each in worker.events("Lane failed")))
        worker.wait_caught_up()
    worker.wait_ready().process.send_signal(signal.SIGUSR2)
    assert until(lambda: re.findall(r"loaded (\d+) (\d+)\n", worker.log())) == [("2", "2")]
    story.check(cluster)


def test_internal_topics_compact_to_all_that_a_rebuild_needs(cluster, connection, story, start):
    worker, ids = start(), [f"id{n}" for n in range(20)]
    for _ in range(10):
        story.send(cluster, articles=[story.article(each) for each in ids])
    stale = story.articles[:20]
    story.send(cluster, articles=[story.article(each, deleted=True) for each in ids[:5]] + stale)
    worker.wait_caught_up()

    at_once = {
        "min.compaction.lag.ms": 0,
        "min.cleanable.dirty.ratio": 0,
        "max.compaction.lag.ms": 100,
    }
    with ExitStack() as stack:
        names = [
            stack.enter_context(configure(cluster, e, at_once)) for e in ("*.articles", "*.matches")
        ]

        def compacted():
            # Only a closed segment is compacted, and only a new record closes one.
            story.send(cluster, articles=[story.article(f"tick{n}") for n in range(8)])
            worker.wait_caught_up()
            keys = [[record.key for record in read_to_end(connection, name)] for name in names]
            keys = [[key for key in each if key.startswith(b"id")] for each in keys]
            return all(len(each) == len(set(each)) for each in keys)

        until(compacted)
    published = history(cluster, "listings")
    worker.kill()
    shutil.rmtree(worker.state)
    worker.start().wait_ready().wait_caught_up()
    assert history(cluster, "listings") == published
    story.check(cluster)
