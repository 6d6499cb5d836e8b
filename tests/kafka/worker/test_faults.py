"""Whatever goes wrong, the topics end as the file backfill, and never step back on the way.

Run with `-s` to see each test's counts.
"""

import base64
import random
import resource
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import orjson
import psutil
import pytest

from sakuin.events import Edit, to_json
from sakuin_stream.kafka import LocalKafka, Topics, read_listings
from sakuin_stream.worker.status import read_status
from tests.kafka.commands import delete_before, produce
from tests.kafka.worker.story import history, rejects
from tests.kafka.worker.topics import configure
from tests.kafka.workers import until

QUICK_SESSION = "--session-timeout", "3s"
COMMIT_EVERY = "import sakuin_stream.worker.lanes.stateful as s; s.COMMIT_SECONDS = {}"


@contextmanager
def load(story, cluster):
    """Events keep coming until the block ends."""
    done, failures = threading.Event(), []

    def tell():
        try:
            while not done.wait(0.5):
                story.tell(cluster, 30)
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=tell)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    assert not failures


def verify(story, cluster, fault):
    story.check(cluster)
    assert not rejects(cluster)
    pages = history(cluster, "listings")
    print(
        f"\n{fault}: {len(story.articles)} article records, {len(story.clicks)} clicks, "
        f"{sum(map(len, pages.values()))} listings published, {len(pages)} pages right"
    )


def holdings(cluster):
    """How many shards each ready worker holds."""
    workers = [each for generation in read_status(cluster) for each in generation.workers]
    return sorted(len(each.shards) for each in workers if each.ready)


def test_twenty_kills_under_load(cluster, story, start):
    dice, worker = random.Random(0), start(preamble=COMMIT_EVERY.format(2))
    for kill in range(20):
        # From the middle of recovery to beyond the first commit after it.
        worker.wait_for("Ready" if kill % 2 == 0 else "Partitions assigned")
        time.sleep(2 * (kill % 5 == 0))
        story.tell(cluster, 200)
        time.sleep(dice.uniform(0, 0.3))
        worker.kill()
        worker.start()
    worker.wait_caught_up()
    verify(story, cluster, "20 kills")


def test_output_ahead_of_state_is_taken_back(cluster, story, start):
    """The replay meets both versions in one batch, so by itself it never retracts the first."""
    story.tell(cluster)
    worker = start(preamble=COMMIT_EVERY.format(1e9)).wait_caught_up()
    worker.kill()
    story.send(cluster, articles=[story.article(each.id) for each in story.articles])
    never_index = "from sakuin_stream.worker.lanes.keeper import Keeper as K; lane = K.lane.fget\n"
    never_index += "K.lane = property(lambda k: lane(k) if k.name.startswith('intake') else None)"
    router = start(preamble=never_index)
    until(lambda: read_status(cluster)[0].lag["intake"] == 0)
    router.kill()
    start().wait_caught_up()
    verify(story, cluster, "output ahead of state")


def test_a_broker_restart(jars, cluster, story, start):
    with LocalKafka() as broker:
        cluster = replace(cluster, connection=broker.connection)
        worker = start("first", "--stall-timeout", "1s", cluster=cluster).wait_ready()
        story.tell(cluster, 500)
        broker.stop()
        until(lambda: worker.get("/healthz")[0] == 503, "the worker to report its standstill")
        broker.start()
        story.tell(cluster, 500)
        broker.restart(crash=True)
        story.tell(cluster)
        worker.wait_caught_up()
        until(lambda: worker.get("/healthz")[0] == 200)
        verify(story, cluster, "broker stopped, then killed")
        broker.stop()
        assert worker.stop() == 0


def test_failed_sends_and_commits(cluster, story, start):
    worker = start("first", "--stall-timeout", "1s", preamble=COMMIT_EVERY.format(2))
    story.tell(cluster)
    worker.wait_caught_up()

    def fails_with(cause, lane):
        story.tell(cluster)
        until(
            lambda: any(
                cause in entry["error"] and entry["lane"].startswith(lane)
                for entry in worker.events("Lane failed")
            ),
            f"{lane} to fail with {cause}",
        )

    for pattern, lane in ("*.articles", "intake"), ("*.matches", "index"), ("listings", "listings"):
        with configure(cluster, pattern, {"max.message.bytes": 100}):
            fails_with("MessageSizeTooLarge", lane)
            until(lambda: worker.get("/healthz")[0] == 503)
        worker.wait_caught_up()

    if hasattr(psutil.Process, "rlimit"):  # Linux. Past this size a file cannot be written.
        process = psutil.Process(worker.process.pid)
        unlimited = process.rlimit(resource.RLIMIT_FSIZE)
        process.rlimit(resource.RLIMIT_FSIZE, (len(worker.log()) + 30_000, unlimited[1]))
        fails_with("OperationalError", "index")
        process.rlimit(resource.RLIMIT_FSIZE, unlimited)
    worker.wait_caught_up()
    verify(story, cluster, f"{len(worker.events('Lane failed'))} failed sends and commits")


# Stops the process between drawing a page and sending it, the worst moment to be paused.
PAUSE_WITH_A_PAGE_IN_HAND = """
import os, signal
from sakuin_stream.kafka.writer import Writer
send = Writer.send
async def pause_then_send(self, messages, *rest):
    messages = list(messages)
    if any(m.topic.endswith(".listings") and b"PAUSE" in (m.value or b"") for m in messages):
        Writer.send = send
        os.kill(os.getpid(), signal.SIGSTOP)
        try:
            return await send(self, messages, *rest)
        except Exception as error:  # a lane that has been told to stop meanwhile logs nothing
            print("The page was refused:", repr(error), flush=True)
            raise
    return await send(self, messages, *rest)
Writer.send = pause_then_send
"""


def test_a_paused_worker_cannot_overwrite_its_successor(cluster, story, start):
    story.tell(cluster)
    paused = start("first", *QUICK_SESSION, preamble=PAUSE_WITH_A_PAGE_IN_HAND).wait_caught_up()
    title = f"PAUSE {story.model.keywords[0].keyword}"
    story.send(cluster, articles=[story.article("x", title=title, published_at=None)])
    story.send(cluster, edits=[Edit("x", "pin", story.model.keywords[0].keyword)])
    until(lambda: psutil.Process(paused.process.pid).status() == psutil.STATUS_STOPPED)

    story.send(cluster, articles=[story.article("x")])
    story.tell(cluster)
    start("second", *QUICK_SESSION).wait_ready().wait_caught_up()
    published = history(cluster, "listings")
    paused.resume()
    until(lambda: "The page was refused: ProducerFenced" in paused.log())
    until(lambda: holdings(cluster) == [1, 1])
    paused.wait_caught_up()
    assert history(cluster, "listings") == published
    story.tell(cluster)
    paused.wait_caught_up()
    verify(story, cluster, "SIGSTOP")


def test_workers_join_and_leave(cluster, story, start):
    cluster = replace(cluster, topics=Topics(f"{cluster.topics.prefix}-3"), partitions=3)
    first = start("first", cluster=cluster).wait_ready()
    with load(story, cluster):
        others = [start(name, cluster=cluster) for name in ("second", "third")]
        until(lambda: holdings(cluster) == [1, 1, 1])
        first.wait_caught_up()
        assert first.stop() == 0
        until(lambda: holdings(cluster) == [1, 2])
    others[0].wait_caught_up()
    verify(story, cluster, "1, 3, 2 workers")


def test_lost_state_is_rebuilt_with_no_page_published(cluster, story, start):
    story.tell(cluster, 600)
    worker = start().wait_caught_up()
    story.tell(cluster)
    worker.wait_caught_up()
    published = history(cluster, "listings"), history(cluster, "tags")

    def damage():
        dice = random.Random(0)
        for path in sorted(path for path in worker.state.rglob("*") if path.is_file()):
            data = path.read_bytes()
            kept = data[: len(data) // dice.choice([2, 3, 1_000_000])]
            path.write_bytes(kept + dice.randbytes(dice.choice([5, len(data) - len(kept)])))

    for lose in lambda: shutil.rmtree(worker.state), damage:
        assert worker.stop() == 0
        lose()
        worker.start().wait_ready().wait_caught_up()
        assert worker.metric("sakuin_index_articles") == len(story.tags())
        assert (history(cluster, "listings"), history(cluster, "tags")) == published
    assert len(worker.events("Rebuilding state")) == 4
    story.tell(cluster)
    worker.wait_caught_up()
    verify(story, cluster, "state deleted, then damaged")


def test_a_gap_stops_the_worker_unless_no_rebuild_needs_it(cluster, connection, story, start):
    def append(count):
        articles = [story.article() for _ in range(count)]
        produce(connection, cluster.topics.articles, map(to_json, articles))
        return articles

    story.note(articles=append(40))
    worker = start().wait_caught_up()
    assert worker.stop() == 0
    delete_before(connection, cluster.topics.articles, 40)
    shutil.rmtree(worker.state)
    story.note(articles=append(10))
    worker.start().wait_ready().wait_caught_up()
    story.check(cluster)
    assert worker.stop() == 0

    before, unread = read_listings(cluster), append(20)
    delete_before(connection, cluster.topics.articles, 60)
    assert worker.start().process.wait() == 1
    assert "Kafka has deleted offsets 50 to 59" in worker.log()
    assert "Traceback" not in worker.log()
    assert read_listings(cluster) == before

    story.note(articles=unread[10:])
    start("first", "--accept-gaps").wait_caught_up()
    verify(story, cluster, "retention gap")


POISON = """
import os, signal
from sakuin.index.shard import ArticleShard
apply = ArticleShard.apply
def poisoned(self, records, ready):
    if any(record.article.id == "poison" for record in records):
        {}
    return apply(self, records, ready)
ArticleShard.apply = poisoned
"""


@pytest.mark.parametrize(
    "crash", ["1 / 0", "os.kill(os.getpid(), signal.SIGKILL)"], ids=["exception", "kill"]
)
def test_a_record_that_always_crashes_is_rejected(cluster, connection, story, start, crash):
    poison = orjson.dumps({"id": "poison", "title": "毒", "unknown field": 1})
    story.tell(cluster)
    produce(connection, cluster.topics.articles, [poison])
    story.tell(cluster)
    worker, deaths = start(preamble=POISON.format(crash)), 0
    while until(lambda: worker.events("Ready") or not worker.running) and not worker.running:
        deaths += 1
        assert deaths <= 8  # four for each time that it is met in a batch before its conviction
        worker.start()
    worker.wait_caught_up()
    story.check(cluster)
    (reject,) = rejects(cluster)
    assert base64.b64decode(reject["value_base64"]) == poison
    assert (reject["topic"], reject["partition"]) == (cluster.topics.articles, 0)
    print(f"\npoison: rejected after {deaths} deaths")
