"""The rows of the speed table. Each measurement is made once, when a row first needs it."""

import subprocess
import sys
from functools import cached_property
from typing import NamedTuple

from sakuin.files import read_articles, read_clicks
from sakuin_stream.kafka import Cluster, LocalKafka, Topics, read_listings, send
from tests.benchmarks import corpus
from tests.benchmarks.processes import measure, running_worker
from tests.benchmarks.speed.latency import RATE, measure_latency
from tests.benchmarks.speed.plain import time_plain_pipeline, time_sudachi

CLICKS = 200_000
LATENCY_SECONDS = 20


class Row(NamedTuple):
    what: str
    result: str
    detail: str
    floor: str = ""
    goal: str = ""


class Bench:
    """A public method gives the rows that its name selects."""

    def __init__(self, folder, cleanup, *, model=None, every=1):
        real = corpus.load("livedoor")
        self.articles, self.keywords = real[::every], corpus.choose_keywords(real)
        self._folder, self._cleanup = folder, cleanup
        self._given_model, self._every = model, every
        self._file = corpus.write_lines(folder / "articles.jsonl", self.articles)
        self._last_pass = time_sudachi(self.articles)

    def sudachi(self):
        yield Row("Sudachi's tokenize() alone", "1.00× Sudachi", self._each(self._last_pass))

    def plain(self):
        cpu = time_plain_pipeline(self.articles, self.keywords) * len(self.articles)
        yield Row("A plain pipeline", *self._against_sudachi(cpu))

    def train(self):
        cost = self._training
        yield Row(
            "Training, by the clock",
            f"{cost.clock / self._sudachi():.1f} Sudachi passes",
            f"{cost.clock:.1f} s with start-up, {cost.cpu:.0f} CPU-s, {_size(cost.memory)}",
            "12",
            "4",
        )

    def backfill(self):
        single = corpus.write_lines(self._folder / "single.jsonl", self.articles[:1])
        empty, full = (  # the faster of two, as for Sudachi
            min(self._backfill(file, "--jobs", 1).cpu for _ in range(2))
            for file in (single, self._file)
        )
        result, detail = self._against_sudachi(full - empty)
        detail += f"; start-up {empty:.1f} s; it has no use for tags or hnswlib"
        yield Row("File backfill", result, detail, "1×", "2×")

    def cores(self):
        count = 4 * len(self.articles)
        file = self._folder / "recombined.jsonl"
        corpus.write_lines(file, corpus.recombine(self.articles, count))
        one, two = (self._backfill(file, "--jobs", jobs).clock for jobs in (1, 2))
        detail = f"{count:,} recombined articles: {one:.1f} s and {two:.1f} s, with start-up"
        yield Row("Backfill, two cores against one", f"{one / two:.2f}×", detail, goal="1.7×")

    def worker(self):
        self._last_pass = time_sudachi(self.articles)
        worker, cpu = self._loaded_worker
        result, detail = self._against_sudachi(cpu)
        self._backfill(self._file)
        expected = (self._folder / "listings.jsonl").read_bytes().splitlines()
        assert self._published == expected, "the worker's listings differ from the backfill's"
        detail += f", {self._to_publish / cpu:.0%} of it before the pages and tags are out"
        yield Row("Worker, topic to topic", result, detail, "0.5×", "1.4×")
        detail = "until every page is published, on new topics"
        yield Row("Worker start-up, by the clock", f"{worker.start_up:.1f} s", detail, goal="3 s")

    def clicks(self):
        count, ids = CLICKS // self._every, [article["id"] for article in self.articles]
        clicks = list(read_clicks(corpus.synthetic_clicks(ids, count, self.keywords)))
        cluster = self._cluster("bare")
        send(cluster, clicks=clicks)
        agent = [sys.executable, "-m", "tests.benchmarks.speed.bare_agent"]
        arguments = [cluster.connection.broker, cluster.topics.clicks, str(count)]
        bare = float(subprocess.run([*agent, *arguments], capture_output=True, check=True).stdout)
        yield Row("A bare Faust agent", "1.00× the bare agent", f"{1e6 * bare:.0f} µs a click")
        worker, _ = self._loaded_worker
        ours = worker.cpu_for(lambda: send(self._cluster("main"), clicks=clicks)) / count
        detail = f"{1e6 * ours:.0f} µs a click; synthetic, one in ten made on a listing"
        yield Row("Clicks", f"{bare / ours:.2f}× the bare agent", detail, "0.7×", "5×")

    def latency(self):
        worker, _ = self._loaded_worker
        count = RATE * LATENCY_SECONDS // self._every
        articles = list(corpus.recombine(self.articles, count, seed=1))
        before = worker.cpu_seconds()
        waits = measure_latency(self._cluster("main"), articles, self.keywords)
        p50, p99 = (1000 * waits[int(share * count)] for share in (0.5, 0.99))
        busy = (worker.cpu_seconds() - before) * RATE / count
        detail = f"median {p50:.0f} ms over {count:,} articles, using {busy:.0%} of a core"
        what = f"Article to listing, {RATE} a second"
        yield Row(what, f"p99 {p99:.0f} ms", detail, "250 ms", "50 ms")

    def _sudachi(self):
        """The faster of the passes just before and after a row, since a machine's speed drifts."""
        before, self._last_pass = self._last_pass, time_sudachi(self.articles)
        return min(before, self._last_pass)

    @cached_property
    def _training(self):
        keywords = corpus.write_keywords(self._folder / "keywords.txt", self.keywords)
        out = self._folder / "model"
        return measure("train", "--articles", self._file, "--keywords", keywords, "--out", out)

    @property
    def _model(self):
        return self._given_model or (self._training and self._folder / "model")

    @cached_property
    def _kafka(self):
        return self._cleanup.enter_context(LocalKafka())

    @cached_property
    def _loaded_worker(self):
        """A running worker that holds the articles, and the CPU seconds that they took."""
        cluster, articles = self._cluster("main"), list(read_articles(self.articles))
        started = running_worker(cluster, self._model, self._folder / "state")
        worker = self._cleanup.enter_context(started)
        cpu = worker.cpu_for(lambda: send(cluster, articles=articles))
        self._to_publish = worker.cpu_to_publish
        self._published = list(read_listings(cluster).values())
        return worker, cpu

    def _cluster(self, prefix):
        return Cluster(self._kafka.connection, Topics(prefix))

    def _backfill(self, file, *options):
        out = self._folder / "listings.jsonl"
        return measure(
            "backfill", "--model", self._model, "--articles", file, "--out", out, *options
        )

    def _against_sudachi(self, cpu):
        return f"{self._sudachi() / cpu:.2f}× Sudachi", self._each(cpu)

    def _each(self, cpu):
        return f"{1e6 * cpu / len(self.articles):,.0f} µs an article"


def _size(memory):
    return f"{memory / 1e9:.2f} GB"
