"""What one worker costs at a million articles: rate, memory, disk, restart and queries.

    python -m tests.benchmarks.million MODEL [--articles 1000000] [--folder DIR]

MODEL is trained on livedoor, and the articles are recombined from it. Allow an hour and 35 GB.
A machine's speed drifts over such a run, so the rate is compared at its end: the full worker and
one that holds 10,000 articles take turns.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import psutil

from sakuin_stream.kafka import Cluster, LocalKafka, Topics
from tests.benchmarks import corpus
from tests.benchmarks.api import time_api
from tests.benchmarks.processes import running_worker
from tests.benchmarks.workers import feed

SMALL, TURN, TURNS, STEPS = 10_000, 4_000, 3, 10


def load(worker, articles, count):
    """The worker's CPU seconds for each of `count` more articles."""
    return worker.cpu_for(lambda: feed(worker.cluster, islice(articles, count))) / count


def disk(folder, pattern="*"):
    return sum(path.stat().st_size for path in folder.glob(f"**/{pattern}") if path.is_file())


def resident(worker):
    return psutil.Process(worker.process.pid).memory_info().rss


def fill(worker, articles, held, count):
    print("| Articles | CPU µs an article | Memory, MB | Peak | State, MB |\n|---|---|---|---|---|")
    for goal in SMALL, *(count * step // STEPS for step in range(1, STEPS + 1)):
        if goal >= held + SMALL or goal == count > held:
            cost, held = load(worker, articles, goal - held), goal
            sizes = resident(worker), worker.memory.bytes, disk(worker.state)
            figures = " | ".join(f"{size / 1e6:,.0f}" for size in sizes)
            print(f"| {held:,} | {1e6 * cost:,.0f} | {figures} |", flush=True)


def compare_rates(full, articles, small, others):
    load(small, others, SMALL)
    turns = [(load(small, others, TURN), load(full, articles, TURN)) for _ in range(TURNS)]
    few, many = (1e6 * sum(costs) / TURNS for costs in zip(*turns, strict=True))
    print(f"Rate: {few / many:.0%} of the small worker's ({many:,.0f} µs against {few:,.0f})")


def restart(worker):
    worker.kill()
    began = time.perf_counter()
    worker.start().wait_ready()
    print(f"After kill -9: ready in {time.perf_counter() - began:.1f} s")


def run(kafka, model, folder, count):
    def started(prefix):
        return running_worker(Cluster(kafka.connection, Topics(prefix)), model, folder / prefix)

    real = corpus.load("livedoor")
    with started("full") as worker:
        print(f"Started in {worker.start_up:.1f} s, with {resident(worker) / 1e6:,.0f} MB")
        held = int(worker.metric("sakuin_index_articles"))
        articles = corpus.recombine(real, 10**9, start=held)
        if held < count:
            fill(worker, articles, held, count)
            state, topics = disk(worker.state) / count, disk(kafka.data, "full.*/*.log") / count
            print(f"Disk an article: {state / 1e3:.1f} kB of state, {topics / 1e3:.1f} kB in Kafka")
        with started(f"small-{held}") as small:
            compare_rates(worker, articles, small, corpus.recombine(real, 10**9))
        print(f"Peak memory: {worker.memory.bytes / 1e6:,.0f} MB", flush=True)
        restart(worker)
        worker.cpu_for(lambda: None)
        time_api(worker, real, count)
        print(f"Memory after the restart and the queries: {resident(worker) / 1e6:,.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--articles", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path, help="keep topics and state here, to go on later")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="sakuin-million-") as scratch:
        folder = args.folder or Path(scratch)
        with LocalKafka(data=folder / "kafka") as kafka:
            run(kafka, args.model, folder, args.articles)


if __name__ == "__main__":
    main()
