"""A worker that is upgraded in place carries on from what the release left."""

import base64
import sqlite3
import tarfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import orjson
import pytest

from sakuin.events import Article
from sakuin.index.settings import ListingSettings
from sakuin_stream.kafka import Cluster, Topics, producer_client, read_listings, send
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.coordination.generation import prepare_generation
from tests.kafka.commands import on, sakuin
from tests.kafka.worker.released.record import OPTIONS, PREFIX
from tests.kafka.worker.story import history, listed_ids
from tests.kafka.workers import WorkerProcess

RELEASE = Path(__file__).with_name("released") / "0.1.0.tar.xz"
AS_OF = datetime(2025, 10, 1, tzinfo=UTC)


@pytest.fixture
def cluster(connection):
    return Cluster(connection, Topics(PREFIX), partitions=2)


def restore(cluster, folder):
    """Kafka gives new topics new ids, so the names made from those are all that is changed."""
    with tarfile.open(RELEASE) as archive:
        archive.extractall(folder, filter="data")
    records = [
        (*place, *(None if each is None else base64.b64decode(each) for each in (key, value)))
        for *place, key, value in orjson.loads((folder / "topics.json").read_bytes())
    ]
    old = next(orjson.loads(r[4])["value"] for r in records if r[3].startswith(b"generation "))
    config = WorkerConfig(
        cluster=cluster, state=folder, name="first", settings=ListingSettings(top=10), as_of=AS_OF
    )
    new = prepare_generation(config, old["model"])
    assert (new.name, new.intake) == (old["name"], old["intake"])

    def renamed(data):
        for name in "run", "intake_run":
            data = data and data.replace(old[name].encode(), getattr(new, name).encode())
        return data

    with producer_client(cluster.connection) as producer:
        sent = [
            (offset, producer.send(topic, renamed(value), renamed(key), partition=partition))
            for topic, partition, offset, key, value in records
        ]
    assert all(receipt.get().offset == offset for offset, receipt in sent)
    for path in folder.glob("state/*/*/state.sqlite"):
        path.with_name("state.sha256").unlink()
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(
                "UPDATE lane SET run = ?2, term = replace(term, ?1, ?2), committed_at = ?3",
                (old["run"], new.run, time.time()),
            )


def test_a_worker_carries_on_from_the_state_and_topics_of_the_release(cluster, tmp_path):
    restore(cluster, tmp_path)
    model, before = tmp_path / "model", history(cluster, "listings")
    kept, deleted = sorted(listed_ids(cluster))[:2]

    with WorkerProcess(cluster, model, tmp_path / "state", "--name", "first", *OPTIONS) as worker:
        worker.wait_ready().wait_caught_up()
        assert not worker.events("Rebuilding state")
        assert not worker.events("Lane failed")
        assert history(cluster, "listings") == before

        new = Article("new", "治療の新しい指針", published_at=AS_OF)
        send(cluster, articles=[new, Article(deleted, deleted=True)])
        worker.wait_caught_up()
        read = f'sakuin_records_read_total{{topic="{cluster.topics.articles}"}} 2.0'
        assert read in worker.get("/metrics")[1]

    assert {kept, deleted, "new"} & listed_ids(cluster) == {kept, "new"}
    out = tmp_path / "listings.jsonl"
    sakuin("backfill", *on(cluster), "--model", model, "--out", out, *OPTIONS[4:])
    assert list(read_listings(cluster).values()) == out.read_bytes().splitlines()
