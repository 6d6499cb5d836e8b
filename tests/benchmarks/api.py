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
from functools import partial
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


def other_words(real, keywords):
    """Words that are not keywords, without end."""
    known = set(keywords)
    words = [each for each in corpus.choose_keywords(real, len(known) + 4000) if each not in known]
    return itertools.cycle(random.Random(0).sample(words, len(words)))


class Requests:
    """Functions by name, for a worker that holds `count` articles of `corpus.recombine(real)`."""

    def __init__(self, worker, real, count):
        self.api, self.rng, self.count = Client(worker), random.Random(0), count
        self.keywords = []
        while page := self.api.get("keywords", offset=len(self.keywords), limit=1000).json[
            "keywords"
        ]:
            self.keywords += [row["keyword"] for row in page]
        self.phrases = other_words(real, self.keywords)

    def article(self):
        return corpus.article_id(self.rng.randrange(self.count))

    def keyword(self):
        return self.rng.choice(self.keywords)

    def for_readers(self):
        get = self.api.get
        return {
            "/api/listings/K": lambda: get("listings", self.keyword()),
            "/api/search": lambda: get("search", q=next(self.phrases)),
            "/api/articles/ID/related": lambda: get("articles", self.article(), "related"),
        }

    def for_editors(self):
        get, page = self.api.get, partial(self.api.request, "GET")
        block = partial(self.api.write, "POST", "edits", action="block")
        return {
            "/api/articles/ID": lambda: get("articles", self.article()),
            "/api/explain": lambda: get("explain", keyword=self.keyword(), id=self.article()),
            "/api/keywords": lambda: get("keywords", q=self.keyword()[:1]),
            "/api/keywords/K": lambda: get("keywords", self.keyword()),
            "POST /api/edits": lambda: block(id=self.article(), keyword=self.keyword()),
            "/api/edits": lambda: get("edits"),
            "/": page,
            "/page": lambda: page("page", keyword=self.keyword()),
            "/search": lambda: page("search", q=next(self.phrases)),
            "/new": lambda: page("new", keyword=next(self.phrases)),
            "/article": lambda: page("article", id=self.article()),
            "/explain": lambda: page("explain", keyword=self.keyword(), id=self.article()),
            "/rejects": lambda: page("rejects"),
            "/status": lambda: page("status"),
            "/metrics": lambda: page("metrics"),
            "/readyz": lambda: page("readyz"),
        }

    def for_keywords(self):
        """Ask these last, because each sets off a scan of every article."""
        write = self.api.write

        def coined():
            return next(self.phrases) + next(self.phrases)

        return {
            "POST /api/keywords": lambda: write("POST", "keywords", keyword=coined()),
            "PATCH /api/keywords/K": lambda: write(
                "PATCH", "keywords", self.keywords[0], add_synonyms=[coined()]
            ),
            "DELETE /api/keywords/K": lambda: write("DELETE", "keywords", self.keywords.pop()),
        }


def latencies(request, count):
    """In seconds. The first request is left out: it has the worker make its batches smaller."""
    seconds = []
    for _ in range(count + 1):
        start = time.perf_counter()
        reply = request()
        seconds.append(time.perf_counter() - start)
        assert reply.status in (200, 201), reply.content
        time.sleep(0.02)
    return seconds[1:]


def report(condition, requests, worker, count):
    for name, request in requests.items():
        cpu = worker.cpu_seconds()
        p50, p99 = 1000 * np.percentile(latencies(request, count), [50, 99])
        cpu = 1000 * (worker.cpu_seconds() - cpu) / (count + 1)
        print(
            f"{name:25} {condition:10} p50 {p50:6.1f} ms   p99 {p99:6.1f} ms   "
            f"worker's CPU {cpu:5.1f} ms a request   load {os.getloadavg()[0]:.1f}",
            flush=True,
        )


def time_api(worker, real, count):
    """On a worker that is idle."""
    requests = Requests(worker, real, count)
    report("idle", requests.for_readers(), worker, REQUESTS)
    report("idle", requests.for_editors(), worker, REQUESTS // 10)
    more, stop = corpus.recombine(real, 10**9, seed=1), threading.Event()
    sender = threading.Thread(target=stream, args=(worker.cluster, more, stop))
    sender.start()
    try:
        report("streaming", requests.for_readers(), worker, REQUESTS)
    finally:
        stop.set()
        sender.join()
    report("scanning", requests.for_keywords() | requests.for_readers(), worker, 10)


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
            time_api(worker, real, args.articles)
            print(f"Peak memory {worker.memory.bytes / 2**20:,.0f} MiB")


if __name__ == "__main__":
    main()
