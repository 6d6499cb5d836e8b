"""The latency of the API and the console on one worker, idle and while articles stream in.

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
from tests.benchmarks.workers import feed
from tests.kafka.web.client import Client

REQUESTS = 300
STREAM_RATE = 50


def stream(cluster, articles, stop):
    with producer_client(cluster.connection) as producer:
        for article in articles:
            producer.send(cluster.topics.articles, to_json(article), article["id"].encode())
            if stop.wait(1 / STREAM_RATE):
                return


def report(condition, requests, worker, count):
    for name, request in requests.items():
        request()  # a worker makes its batches smaller once it is being asked
        seconds, cpu = [], worker.cpu_seconds()
        for _ in range(count):
            start = time.perf_counter()
            reply = request()
            seconds.append(time.perf_counter() - start)
            assert reply.status in (200, 201), reply.content
            time.sleep(0.02)
        p50, p99 = 1000 * np.percentile(seconds, [50, 99])
        cpu = 1000 * (worker.cpu_seconds() - cpu) / count
        print(
            f"{name:8} {condition:10} p50 {p50:6.1f} ms   p99 {p99:6.1f} ms   "
            f"worker's CPU {cpu:5.1f} ms a request   load {os.getloadavg()[0]:.1f}",
            flush=True,
        )


def time_api(worker, cluster, real, count):
    """On a worker that holds `count` articles of `corpus.recombine(real)`, and is idle."""
    api, rng = Client(worker), random.Random(0)
    keywords = [row["keyword"] for row in api.get("keywords", limit=1000).json["keywords"]]
    words = [word for word in corpus.choose_keywords(real, 5000) if word not in keywords]
    phrases = itertools.cycle(rng.sample(words, len(words)))

    def article():
        return f"recombined-0-{rng.randrange(count)}"

    def block():
        return api.write(
            "POST", "edits", id=article(), action="block", keyword=rng.choice(keywords)
        )

    readers = {
        "listing": lambda: api.get("listings", rng.choice(keywords)),
        "search": lambda: api.get("search", q=next(phrases)),
        "related": lambda: api.get("articles", article(), "related"),
    }
    editors = {
        "article": lambda: api.get("articles", article()),
        "explain": lambda: api.get("explain", keyword=rng.choice(keywords), id=article()),
        "keywords": lambda: api.get("keywords", q=rng.choice(keywords)[:1]),
        "block": block,
        "edits": lambda: api.get("edits"),
        "/": lambda: api.request("GET"),
        "/page": lambda: api.request("GET", "page", keyword=rng.choice(keywords)),
        "/search": lambda: api.request("GET", "search", q=next(phrases)),
        "/article": lambda: api.request("GET", "article", id=article()),
        "/rejects": lambda: api.request("GET", "rejects"),
        "/status": lambda: api.request("GET", "status"),
    }
    report("idle", readers, worker, REQUESTS)
    report("idle", editors, worker, REQUESTS // 10)
    more, stop = corpus.recombine(real, 10**9, seed=1), threading.Event()
    sender = threading.Thread(target=stream, args=(cluster, more, stop))
    sender.start()
    try:
        report("streaming", readers, worker, REQUESTS)
    finally:
        stop.set()
        sender.join()
    # Last, because each sets off a scan of every article.
    fresh = (f"{word}{rng.choice(words)}" for word in phrases)
    report(
        "scanning", {"add": lambda: api.write("POST", "keywords", keyword=next(fresh))}, worker, 5
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    args = parser.parse_args()
    real = corpus.load("livedoor")
    with tempfile.TemporaryDirectory(prefix="sakuin-api-") as folder, LocalKafka() as broker:
        cluster = Cluster(broker.connection, Topics("api"))
        with running_worker(cluster, args.model, Path(folder) / "state") as worker:
            worker.cpu_for(lambda: feed(cluster, corpus.recombine(real, args.articles)))
            time_api(worker, cluster, real, args.articles)
            print(f"Peak memory {worker.memory.bytes / 2**20:,.0f} MiB")


if __name__ == "__main__":
    main()
