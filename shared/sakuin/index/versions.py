"""Which record of an article wins, whatever the order in which the records are met.

The newest `updated_at` wins, and a record without one is older than any that has one. Between
equals, the later arrival wins. A delete without `updated_at` is the exception: it removes
whichever version had arrived before it, and a repeat of that version does not undo it.
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Self

from sakuin.events import Article

_UNDATED = datetime.min.replace(tzinfo=UTC)
_STAMP = struct.Struct("<" + "qiq" * 3)


class Arrival(NamedTuple):
    """A record's place in its topic. In a file, only the offset counts up."""

    timestamp: int
    partition: int
    offset: int


_NEVER = Arrival(-(2**63), 0, 0)


@dataclass(frozen=True, slots=True)
class Versioned:
    """All that must be kept of an id's records: the winner, and what it has to beat."""

    article: Article
    arrival: Arrival
    first_arrival: Arrival
    """When this `updated_at` was first seen. A later arrival is only a repeat."""
    erased: Arrival
    """When the latest delete without `updated_at` arrived."""

    @classmethod
    def of(cls, article: Article, arrival: Arrival) -> Self:
        if not article.deleted:
            return cls(article, arrival, arrival, _NEVER)
        erased = arrival if article.updated_at is None else _NEVER
        return cls(_tombstone(article), arrival, arrival, erased)

    @classmethod
    def from_stamp(cls, article: Article, stamp: bytes) -> Self:
        n = _STAMP.unpack(stamp)
        return cls(article, Arrival(*n[:3]), Arrival(*n[3:6]), Arrival(*n[6:]))

    @property
    def stamp(self) -> bytes:
        """Everything but the article, in 60 bytes."""
        return _STAMP.pack(*self.arrival, *self.first_arrival, *self.erased)

    def without_text(self) -> Versioned:
        """A delete that beats this version, and loses to whatever beats this version."""
        return Versioned(_tombstone(self.article), self.arrival, self.first_arrival, self.erased)

    def merge(self, other: Versioned) -> Versioned:
        """Commutative, associative and idempotent."""
        loser, winner = sorted((self, other), key=_precedence)
        updated_at = winner.article.updated_at
        first = winner.first_arrival
        if updated_at is not None and updated_at == loser.article.updated_at:
            first = min(first, loser.first_arrival)
        merged = Versioned(winner.article, winner.arrival, first, max(self.erased, other.erased))
        return merged.without_text() if merged.erased > first else merged


def winners(records: Iterable[Versioned]) -> dict[str, Versioned]:
    won: dict[str, Versioned] = {}
    for record in records:
        article_id = record.article.id
        won[article_id] = won[article_id].merge(record) if article_id in won else record
    return won


def in_order(articles: Iterable[Article], start: int = 0) -> Iterator[Versioned]:
    """Articles that come with no timestamp, as from a file: a later one arrived later."""
    return (Versioned.of(each, Arrival(0, 0, n)) for n, each in enumerate(articles, start))


def _precedence(version: Versioned) -> tuple[datetime, Arrival, bool]:
    return version.article.updated_at or _UNDATED, version.arrival, version.article.deleted


def _tombstone(article: Article) -> Article:
    return Article(article.id, updated_at=article.updated_at, deleted=True)
