"""Times the commands on inputs of several shapes and sizes, to find where one falls behind.

    python -m tests.benchmarks.commands [SHAPE ...] [--articles 10000] [--clicks 200000]

Articles are recombined from real text and clicks are synthetic. Every figure includes start-up.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sakuin_stream.kafka import Cluster, LocalKafka, Topics
from tests.benchmarks import corpus
from tests.benchmarks.processes import Cost, measure, running_worker
from tests.kafka.commands import on


@dataclass(frozen=True)
class Shape:
    data_set: str = "livedoor"
    keywords: int = 1000
    bodies: int = 1
    """How many bodies make one article. There are that many times fewer articles."""
    clicks: bool = False


SHAPES = {
    "japanese": Shape(),
    "english": Shape("citeulike-a"),
    "titles": Shape(bodies=0),
    "long": Shape(bodies=20),
    "100-keywords": Shape(keywords=100),
    "50000-keywords": Shape(keywords=50_000),
    "clicks": Shape(clicks=True),
}


def write_inputs(shape, count, clicks, folder):
    """Write a shape's files, and return the options that name them."""
    real = corpus.load(shape.data_set)
    parts = corpus.recombine(real, count)
    groups = zip(*[parts] * max(shape.bodies, 1), strict=False)
    articles = (
        group[0] | {"id": str(n), "body": "\n".join(each["body"] for each in group[: shape.bodies])}
        for n, group in enumerate(groups)
    )
    keywords = corpus.choose_keywords(real, shape.keywords)
    options = ["--articles", corpus.write_lines(folder / "articles.jsonl", articles)]
    options += ["--keywords", corpus.write_keywords(folder / "keywords.txt", keywords)]
    if shape.clicks:
        made = corpus.synthetic_clicks(range(count), clicks, keywords)
        options += ["--clicks", corpus.write_lines(folder / "clicks.jsonl", made)]
    return options


def run(files, cluster, folder):
    model, out = ["--model", folder / "model"], ["--out", folder / "out.jsonl"]
    articles = files[:2]
    yield "validate", measure("validate", *files)
    yield "audit", measure("audit", *articles)
    yield "train", measure("train", *files, "--out", folder / "model")
    yield "tag", measure("tag", *model, *articles, *out)
    yield "backfill", measure("backfill", *model, *files, *out)
    yield "send", measure("send", *on(cluster), *files)
    with running_worker(cluster, folder / "model", folder / "state") as worker:
        cpu = worker.cpu_seconds()
        status = measure("status", *on(cluster))
    yield "worker", Cost(cpu, worker.start_up, worker.memory.bytes)
    yield "status", status
    yield "listings", measure("listings", *on(cluster))
    yield "diff --broker", measure("diff", *model, *on(cluster))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"some of {', '.join(SHAPES)}")
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--clicks", type=int, default=200_000, help="in the shape `clicks`")
    args = parser.parse_args()
    if unknown := set(args.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(unknown)}")

    def show(shape, command, cost):
        figures = f"{cost.cpu:.2f} | {cost.clock:.2f} | {cost.memory / 1e6:,.0f}"
        print(f"| {shape} | {command} | {figures} |", flush=True)

    print("| Input | Command | CPU s | Clock s | Peak MB |\n|---|---|---|---|---|")
    show("none", "--help", min((measure("--help") for _ in range(5)), key=lambda c: c.clock))
    for name in args.shapes or SHAPES:
        with (
            tempfile.TemporaryDirectory(prefix="sakuin-commands-") as folder,
            LocalKafka() as kafka,
        ):
            files = write_inputs(SHAPES[name], args.articles, args.clicks, Path(folder))
            for command, cost in run(files, Cluster(kafka.connection, Topics()), Path(folder)):
                show(name, command, cost)


if __name__ == "__main__":
    main()
