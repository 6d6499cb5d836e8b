"""Questions that every worker answers from its own part of the index.

Each answer is a list, and the whole answer is the workers' lists joined.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from sakuin.events import Article, Keyword, Tag
from sakuin.index import queries
from sakuin.index.explanation import Explanation, explain
from sakuin.index.matches import Match
from sakuin_stream.web.excerpts import Excerpt, excerpts
from sakuin_stream.web.host import Holdings, Host, Sample


class Question[T](ABC):
    needs_every_shard: ClassVar[bool] = True
    """Whether an answer with a shard missing would be wrong, and not just short."""

    @abstractmethod
    def answer(self, host: Host, held: Holdings) -> list[T]: ...


@dataclass(frozen=True)
class Search(Question[Match]):
    keyword: Keyword
    limit: int

    def answer(self, host: Host, held: Holdings) -> list[Match]:
        shards = list(held.shards.values())
        return queries.search(host.model, shards, self.keyword, host.settings.min_score, self.limit)


@dataclass(frozen=True)
class Related(Question[Match]):
    article: Article
    limit: int

    def answer(self, host: Host, held: Holdings) -> list[Match]:
        return queries.related(host.model, list(held.shards.values()), self.article, self.limit)


@dataclass(frozen=True)
class TaggedArticle:
    article: Article
    tags: tuple[Tag, ...]


@dataclass(frozen=True)
class Find(Question[TaggedArticle]):
    id: str

    def answer(self, host: Host, held: Holdings) -> list[TaggedArticle]:
        rows = (row for s in held.shards.values() for row in s.store.by_id([self.id]).values())
        return [TaggedArticle(row.article, row.scored.tags) for row in rows if row.scored]


@dataclass(frozen=True)
class Titles(Question[tuple[str, str]]):
    needs_every_shard = False
    ids: list[str]

    def answer(self, host: Host, held: Holdings) -> list[tuple[str, str]]:
        return [(article.id, article.title) for article in _articles(held, self.ids)]


@dataclass(frozen=True)
class Excerpts(Question[Excerpt]):
    needs_every_shard = False
    keyword: Keyword
    ids: list[str]

    def answer(self, host: Host, held: Holdings) -> list[Excerpt]:
        return excerpts(host.model, self.keyword, _articles(held, self.ids))


@dataclass(frozen=True)
class Explain(Question[Explanation]):
    """Answered by the worker that holds the keyword's page."""

    needs_every_shard = False
    key: str
    keyword: Keyword
    article: Article

    def answer(self, host: Host, held: Holdings) -> list[Explanation]:
        listings = held.listings_for(self.key)
        if listings is None:
            return []
        placement = listings.placement(self.key, self.article.id, host.now())
        return [explain(host.model.explain(self.article, self.keyword), placement, host.settings)]


@dataclass(frozen=True)
class WorkerState:
    articles: int
    samples: list[Sample]


@dataclass(frozen=True)
class State(Question[WorkerState]):
    needs_every_shard = False

    def answer(self, host: Host, held: Holdings) -> list[WorkerState]:
        return [WorkerState(sum(map(len, held.shards.values())), list(host.samples()))]


def _articles(held: Holdings, ids: list[str]) -> Iterator[Article]:
    return filter(None, (shard.get(each) for each in ids for shard in held.shards.values()))
