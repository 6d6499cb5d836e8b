"""Writes an archive of what a release leaves behind: a model, a worker's state, and its topics.

Run it with that release installed, and a broker to use:

    python tests/kafka/worker/released/record.py 127.0.0.1:9092 0.1.0.tar.xz

The articles and clicks are the demo's, which are synthetic.
"""

import base64
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import sakuin
from sakuin.embedding.words import WordsConfig
from sakuin.events import Article, Edit, Keyword
from sakuin_stream.demo.sample import make_sample
from sakuin_stream.kafka import Cluster, Connection, Topics, admin_client, read_to_end, send
from sakuin_stream.worker.status import wait_until_caught_up

PREFIX = "released"
OPTIONS = "--prefix", PREFIX, "--partitions", "2", "--top", "10", "--as-of", "2025-10-01T00:00:00Z"


def run_worker(cluster, folder):
    sample = make_sample()
    articles = sample.articles[::5]
    small = sakuin.TrainConfig(words=WordsConfig(dimensions=4))
    sakuin.train(articles, sample.keywords, config=small).save(folder / "model")
    first, second, third = articles[:3]
    on_pages = [click for click in sample.new_clicks if click.keyword][:500]
    send(
        cluster,
        articles=[*articles, replace(first, title="改訂版"), Article(second.id, deleted=True)],
        clicks=[*on_pages, *(replace(click, ts=None) for click in on_pages[:20])],
        keywords=[Keyword("治療")],
        edits=[Edit(third.id, "pin", "治療")],
    )
    command = [sys.executable, "-m", "sakuin_stream", "worker", "--web", "off", "--name", "first"]
    command += ["--broker", cluster.connection.broker, *OPTIONS]
    with subprocess.Popen([*command, "--model", "model", "--state", "state"], cwd=folder) as worker:
        wait_until_caught_up(cluster, 60)
        worker.terminate()


def dump_topics(connection, path):
    with admin_client(connection) as admin:
        topics = sorted(name for name in admin.list_topics() if name.startswith(f"{PREFIX}."))
    records = [
        (each.topic, each.partition, each.offset, _text(each.key), _text(each.value))
        for topic in topics
        for each in read_to_end(connection, topic)
    ]
    path.write_text(json.dumps(records))


def _text(data):
    return None if data is None else base64.b64encode(data).decode()


def main(broker, out):
    cluster = Cluster(Connection(broker), Topics(PREFIX), partitions=2)
    with tempfile.TemporaryDirectory() as name:
        run_worker(cluster, Path(name))
        dump_topics(cluster.connection, Path(name, "topics.json"))
        shutil.make_archive(out.removesuffix(".tar.xz"), "xztar", name)


if __name__ == "__main__":
    main(*sys.argv[1:])
