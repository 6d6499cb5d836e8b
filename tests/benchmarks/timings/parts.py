"""Each part yields the names of what it times, with a cell of the table for each."""

import random
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

import sakuin
from sakuin_stream.kafka import Cluster, LocalKafka, Topics
from tests.benchmarks import api, corpus
from tests.benchmarks.processes import Cost, measure, running_worker
from tests.kafka.commands import on

CALLS = 15


def cell(cost):
    return f"{cost.cpu:.1f} s, {cost.memory / 1e6:,.0f} MB"


def run(name, *arguments):
    return f"`{name}`", cell(measure(*name.split(), *arguments))


def learning_from(inputs):
    return "--articles", inputs.articles, "--keywords", inputs.trained, "--clicks", inputs.clicks


def events_of(inputs):
    return "--articles", inputs.articles, "--keywords", inputs.keywords, "--clicks", inputs.clicks


def train(inputs):
    yield run("train", *learning_from(inputs), "--out", inputs.model)


def evaluate(inputs):
    yield run("evaluate", *learning_from(inputs))


def files(inputs):
    events, model = events_of(inputs), ("--model", inputs.model)
    listings, tags = inputs.folder / "listings.jsonl", inputs.folder / "tags.jsonl"
    yield run("validate", *events)
    yield run("backfill", *model, *events, "--out", listings)
    yield run("diff", *model, *events, "--against", listings)
    yield run("tag", *model, *events[:4], "--out", tags)


def words(inputs):
    model = "--model", inputs.model
    tags = inputs.folder / "phrases.jsonl"
    yield run("tag --phrases 10", *model, *events_of(inputs)[:4], "--out", tags)
    yield run("audit", "--articles", inputs.articles)
    yield run("words neighbours", *model, corpus.choose_keywords(inputs.real, 1)[0])
    yield run("words clusters", *model)
    yield run("words suggest", *model, *events_of(inputs)[:4])


def stream(inputs):
    with tempfile.TemporaryDirectory(prefix="sakuin-state-") as folder, LocalKafka() as kafka:
        cluster = Cluster(kafka.connection, Topics())
        yield run("send", *on(cluster), *events_of(inputs))
        with running_worker(cluster, inputs.model, Path(folder, "state")) as worker:
            yield "`worker`", cell(Cost(worker.cpu_seconds(), worker.start_up, worker.memory.bytes))
            yield run("status", *on(cluster))
            yield run("listings", *on(cluster))
            requests = api.Requests(worker, inputs.real, inputs.count)
            for name, request in (requests.for_readers() | requests.for_editors()).items():
                request()  # the first may load something
                before = worker.cpu_seconds()
                for _ in range(CALLS):
                    assert request().status in (200, 201)
                yield f"`{name}`", milliseconds((worker.cpu_seconds() - before) / CALLS)
            for name, request in requests.for_keywords().items():  # a scan takes the CPU meanwhile
                yield f"`{name}`", milliseconds(statistics.median(api.latencies(request, 3)))


def python(inputs):
    def once(name, function):
        start = time.process_time()
        function()
        return f"`{name}`", f"{time.process_time() - start:.1f} s"

    def each(name, function):
        seconds = []
        for _ in range(CALLS):
            start = time.process_time()
            function()
            seconds.append(time.process_time() - start)
        return f"`{name}`", milliseconds(statistics.median(seconds))

    def article():
        return corpus.article_id(rng.randrange(inputs.count))

    rng, model = random.Random(0), sakuin.Model.load(inputs.model)
    keywords, more = inputs.keywords.read_text().split(), corpus.recombine(inputs.real, CALLS, 1)
    phrases, numbers = api.other_words(inputs.real, keywords), count()
    with sakuin.Indexer(model) as indexer:
        yield once("add_keywords(file)", lambda: indexer.add_keywords(inputs.keywords))
        yield once("add(file)", lambda: indexer.add(inputs.articles))
        yield once("add_clicks(file)", lambda: indexer.add_clicks(inputs.clicks))
        yield once("listings()", indexer.listings)
        yield once("search, the first", lambda: indexer.search(next(phrases)))
        yield each("search", lambda: indexer.search(next(phrases)))
        yield each("related", lambda: indexer.related(article()))
        yield each("listing", lambda: indexer.listing(rng.choice(keywords)))
        yield each("explain", lambda: indexer.explain(rng.choice(keywords), article()))
        yield each("tags", lambda: indexer.tags(article()))
        yield each("add, one", lambda: indexer.add([next(more)]))
        block = {"action": "block"}
        yield each(
            "edit", lambda: indexer.edit([block | {"keyword": keywords[0], "id": article()}])
        )
        yield each("edit, every page", lambda: indexer.edit([block | {"id": article()}]))
        yield each("remove", lambda: indexer.remove(corpus.article_id(next(numbers))))
        yield once("add_keywords, one", lambda: indexer.add_keywords([next(phrases)]))


def milliseconds(seconds):
    return f"{1000 * seconds:,.1f} ms"


PARTS = {part.__name__: part for part in (train, files, words, evaluate, stream, python)}
