"""Matches made ready for a page, and the order they take there."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

import orjson

from sakuin.events import Item, Listing, Reason, to_json
from sakuin.index.duplicates import anchors
from sakuin.index.matches import Card


class Face:
    """An article as pages show it. It is encoded once, however many pages it is on."""

    __slots__ = ("__weakref__", "_items", "anchors", "card", "closing", "id", "opening")

    def __init__(self, article_id: str, card: Card) -> None:
        self.id, self.card, self.anchors = article_id, card, anchors(card.signature)
        self._items: dict[tuple[float, Reason], Item] = {}
        # An `Item`'s JSON before and after its score and reason.
        self.opening = b',{"id":%b,' % to_json(article_id)
        rest = {
            "title": card.title,
            "url": card.url,
            "source": card.source,
            "published_at": card.published_at,
        }
        self.closing = b"," + to_json(rest)[1:]

    def item(self, score: float, reason: Reason) -> Item:
        item = self._items.get((score, reason))
        if item is None:
            card = self.card
            shown = card.title, card.url, card.source, card.published_at
            item = self._items[score, reason] = Item(self.id, score, reason, *shown)
        return item


class Entry(NamedTuple):
    """Entries sort in page order: by cost, then id."""

    cost: float
    id: str
    score: float
    reason: Reason
    face: Face

    def json(self) -> bytes:
        """Its `Item`, after a comma."""
        face = self.face
        return b"".join((face.opening, _part(self.score, self.reason), face.closing))


def entry_of(face: Face, cost: float, score: float, reason: Reason) -> Entry:
    return Entry(cost, face.id, score, reason, face)


def reason_of(mentioned: bool) -> Reason:
    return "mention" if mentioned else "similar"


def items_of(entries: Iterable[Entry]) -> tuple[Item, ...]:
    return tuple([entry.face.item(entry.score, entry.reason) for entry in entries])


def listing_json(keyword: str, model: str, items: bytearray) -> bytes:
    """What `to_json` would give for a listing. `items` is the JSON of its entries, end to end."""
    return b"".join((_opening(keyword, model), memoryview(items)[1:], b"]}"))


@lru_cache(maxsize=4096)
def _opening(keyword: str, model: str) -> bytes:
    return to_json(Listing(keyword=keyword, model=model, items=())).removesuffix(b"]}")


@cache  # scores have four decimal places
def _part(score: float, reason: Reason) -> bytes:
    return b'"score":%b,"reason":"%b"' % (orjson.dumps(score), reason.encode())


def freshness(published_at: datetime | None, half_life: timedelta | None) -> float:
    """Half-lives from 1970 to publication. An undated article counts as published in 1970."""
    if published_at is None or half_life is None:
        return 0.0
    return published_at.timestamp() / half_life.total_seconds()


def cost_of(score: float, card: Card, half_life: timedelta | None) -> float:
    """-log2(score), less freshness. No clock is involved, so an order never goes stale."""
    return -math.log2(score) - freshness(card.published_at, half_life) if score else math.inf
