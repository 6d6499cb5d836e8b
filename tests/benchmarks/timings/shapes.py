"""Inputs of several shapes. Articles are recombined from real text, and clicks are synthetic."""

from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks import corpus


@dataclass(frozen=True)
class Shape:
    data_set: str = "livedoor"
    bodies: int = 1
    """How many bodies make one article. There are that many times fewer articles."""
    trained: int = 1000
    added: int = 0
    """Keywords given after training."""
    clicks: int = 10
    """For each article."""


SHAPES = {
    "japanese": Shape(),
    "english": Shape("20newsgroups"),
    "titles": Shape(bodies=0),
    "long": Shape(bodies=20),
    "100-keywords": Shape(trained=100),
    "50000-trained": Shape(trained=50_000),
    "50000-added": Shape(added=49_000),
    "many-clicks": Shape(clicks=1000),
}


class Inputs:
    """A shape's files. Those already in the folder are used again."""

    def __init__(self, shape: Shape, count: int, folder: Path):
        self.real, self.count = corpus.load(shape.data_set), count // max(shape.bodies, 1)
        self.folder, self.model = folder, folder / "model"
        self.articles, self.clicks = folder / "articles.jsonl", folder / "clicks.jsonl"
        self.trained, self.keywords = folder / "trained.txt", folder / "keywords.txt"
        if not self.clicks.exists():
            folder.mkdir(parents=True, exist_ok=True)
            self._write(shape, count)

    def _write(self, shape, count):
        keywords = corpus.choose_keywords(self.real, shape.trained + shape.added)
        corpus.write_keywords(self.trained, keywords[: shape.trained])
        corpus.write_keywords(self.keywords, keywords)
        ids = list(map(corpus.article_id, range(self.count)))
        groups = zip(*[corpus.recombine(self.real, count)] * max(shape.bodies, 1), strict=False)
        articles = (
            group[0] | {"id": id_, "body": "\n".join(one["body"] for one in group[: shape.bodies])}
            for id_, group in zip(ids, groups, strict=True)
        )
        corpus.write_lines(self.articles, articles)
        clicks = corpus.synthetic_clicks(ids, shape.clicks * self.count, keywords)
        corpus.write_lines(self.clicks, clicks)
