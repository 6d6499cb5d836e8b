"""The HTTP API's latency on one worker, idle and while articles stream in at 50 a second.

    python -m tests.benchmarks.api MODEL [--articles 100000]

MODEL is trained on livedoor. The articles are recombined from it. Phrases are words that are not
keywords, each asked once, so nothing is cached. Times are by the clock, from one client.
"""

import argparse
import itertools
import os
import random
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from sakuin.events import to_json
from sakuin_stream.kafka import Cluster, LocalKafka, Topics, producer_client
from tests.benchmarks import corpus
from tests.benchmarks.processes import running_worker
from tests.benchmarks.workers import HOUR, feed
from tests.kafka.web.client import Client
from tests.kafka.workers import until

REQUESTS = 300
STREAM_RATE = 50


def stream(cluster, articles, stop):
    with producer_client(cluster.connection) as producer:
        for article in articles:
            producer.send(cluster.topics.articles, to_json(article), article["id"].encode())
            if stop.wait(1 / STREAM_RATE):
                return


def report(condition, requests, worker):
    for name, request in requests.items():
        request()  # a worker makes its batches smaller once it is being asked
        seconds, cpu = [], worker.cpu_seconds()
        for _ in range(REQUESTS):
            start = time.perf_counter()
            reply = request()
            seconds.append(time.perf_counter() - start)
            assert reply.status == 200, reply.content
            time.sleep(0.02)
        p50, p99 = 1000 * np.percentile(seconds, [50, 99])
        cpu = 1000 * (worker.cpu_seconds() - cpu) / REQUESTS
        print(
            f"{name:8} {condition:10} p50 {p50:6.1f} ms   p99 {p99:6.1f} ms   "
            f"worker's CPU {cpu:5.1f} ms a request   load {os.getloadavg()[0]:.1f}",
            flush=True,
        )


def is_idle(worker):
    """Whether it has also filled its text lookup, which it does once it has caught up."""
    before = worker.cpu_seconds()
    time.sleep(2)
    return worker.cpu_seconds() - before < 0.2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    args = parser.parse_args()
    real, rng = corpus.load("livedoor"), random.Random(0)
    with tempfile.TemporaryDirectory(prefix="sakuin-api-") as folder, LocalKafka() as broker:
        cluster = Cluster(broker.connection, Topics("api"))
        with running_worker(cluster, args.model, Path(folder) / "state") as worker:
            feed(cluster, corpus.recombine(real, args.articles))
            worker.catch_up()
            until(lambda: is_idle(worker), timeout=HOUR)
            api = Client(worker)
            keywords = [row["keyword"] for row in api.get("keywords", limit=1000).json["keywords"]]
            words = [word for word in corpus.choose_keywords(real, 5000) if word not in keywords]
            phrases = itertools.cycle(rng.sample(words, len(words)))
            requests = {
                "listing": lambda: api.get("listings", rng.choice(keywords)),
                "search": lambda: api.get("search", q=next(phrases)),
                "related": lambda: api.get(
                    "articles", f"recombined-0-{rng.randrange(args.articles)}", "related"
                ),
            }
            report("idle", requests, worker)
            more, stop = corpus.recombine(real, 10**9, seed=1), threading.Event()
            sender = threading.Thread(target=stream, args=(cluster, more, stop))
            sender.start()
            try:
                report("streaming", requests, worker)
            finally:
                stop.set()
                sender.join()
            print(f"Peak memory {worker.memory.bytes / 2**20:,.0f} MiB")


if __name__ == "__main__":
    main()
