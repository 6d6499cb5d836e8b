"""How soon a restarted worker publishes, and how much a second worker adds.

    python -m tests.benchmarks.workers restart [--articles 100000]
    python -m tests.benchmarks.workers scale [--articles 20000]

The articles are recombined from livedoor, with 1,000 keywords.
"""

import argparse
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from confluent_kafka import Producer
from orjson import dumps

from sakuin_stream.kafka import Cluster, LocalKafka, TopicReader, Topics, consumer_client
from tests.benchmarks import corpus
from tests.benchmarks.processes import measure
from tests.kafka.workers import WorkerProcess, until

HOUR = 3600


def feed(cluster, articles):
    settings = {"bootstrap.servers": cluster.connection.broker, "compression.type": "lz4"}
    producer = Producer(settings | {"queue.buffering.max.messages": 0})
    for article in articles:
        producer.produce(cluster.topics.articles, dumps(article), article["id"])
        producer.poll(0)  # or its queue of receipts fills
    producer.flush()


def restart(connection, model, folder, real, keywords, count):
    cluster = Cluster(connection, Topics("restart"))
    with WorkerProcess(cluster, model, folder / "state") as worker:
        worker.wait_ready()
        feed(cluster, corpus.recombine(real, count or 100_000))
        worker.wait_caught_up(HOUR)
        held = int(worker.metric("sakuin_index_articles"))
        for way, end in ("kill -9", worker.kill), ("SIGTERM", worker.stop):
            end()
            with consumer_client(connection) as consumer:
                ends = TopicReader(consumer, cluster.topics.listings).ends()
                reader = TopicReader(consumer, cluster.topics.listings, start=ends)
                now = datetime.now(UTC)
                feed(cluster, [real[0] | {"id": way, "title": keywords[0], "published_at": now}])
                began = time.perf_counter()
                worker.start()
                wanted = dumps(way)
                until(lambda r=reader, w=wanted: any(w in each.value for each in r.poll()))
            print(
                f"After {way} at {held:,} articles, a waiting article is listed in "
                f"{time.perf_counter() - began:.1f} s ({worker.cpu_seconds():.1f} CPU-s)."
            )
            worker.wait_caught_up()


def scale(connection, model, folder, real, keywords, count):
    articles = list(corpus.recombine(real, count or 20_000))
    costs = []
    for size in 1, 2:
        cluster = Cluster(connection, Topics(f"scale-{size}"))
        with ExitStack() as stack:
            workers = [
                stack.enter_context(
                    WorkerProcess(
                        cluster, model, folder / f"{size}-{n}", "--session-timeout", "30s"
                    )
                )
                for n in range(size)
            ]
            for worker in workers:
                worker.wait_ready()
            for worker in workers:
                worker.wait_ready().wait_caught_up()
            for worker in workers:  # so that sending does not compete with them
                worker.pause()
            feed(cluster, articles)
            before, began = [worker.cpu_seconds() for worker in workers], time.perf_counter()
            for worker in workers:
                worker.resume()
            workers[0].wait_caught_up(HOUR)
            clock = time.perf_counter() - began
            cpu = max(w.cpu_seconds() - used for w, used in zip(workers, before, strict=True))
        costs.append((clock, cpu))
        print(
            f"{size} worker(s): {len(articles) / clock:,.0f} articles a second by the clock, "
            f"{len(articles) / cpu:,.0f} by the busiest worker's CPU time."
        )
    by_clock, by_cpu = (one / two for one, two in zip(*costs, strict=True))
    print(f"Two against one: {by_clock:.2f}× by the clock, {by_cpu:.2f}× by CPU time.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["restart", "scale"])
    parser.add_argument("--articles", type=int)
    parser.add_argument("--model", type=Path, help="reuse a model trained on these keywords")
    args = parser.parse_args()
    real = corpus.load("livedoor")
    keywords = corpus.choose_keywords(real)
    with tempfile.TemporaryDirectory(prefix="sakuin-workers-") as name:
        folder = Path(name)
        if not (model := args.model):
            texts = corpus.write_lines(folder / "articles.jsonl", real)
            words = corpus.write_keywords(folder / "keywords.txt", keywords)
            measure(
                "train", "--articles", texts, "--keywords", words, "--out", model := folder / "m"
            )
        with LocalKafka() as broker:
            run = restart if args.what == "restart" else scale
            run(broker.connection, model, folder, real, keywords, args.articles)


if __name__ == "__main__":
    main()
