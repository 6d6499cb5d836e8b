"""Matches made ready for a page, and the order they take there."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple, Self

import orjson

from sakuin.events import Item, Reason
from sakuin.index.duplicates import anchors
from sakuin.index.matches import Card, Match

_ITEM_OVERHEAD = 130
"""An item's JSON beyond its texts: field names, score, reason and date."""


class Entry(NamedTuple):
    """Entries sort in page order: by cost, then id."""

    cost: float
    id: str
    item: Item
    card: Card
    anchors: tuple[bytes, ...]
    size: int
    fingerprint: int

    @classmethod
    def of(cls, cost: float, article_id: str, score: float, reason: Reason, card: Card) -> Self:
        shown = article_id, score, reason, card.title, card.url, card.source, card.published_at
        size = len(orjson.dumps((article_id, card.title, card.url, card.source))) + _ITEM_OVERHEAD
        return cls(cost, article_id, Item(*shown), card, anchors(card.signature), size, hash(shown))


def freshness(published_at: datetime | None, half_life: timedelta | None) -> float:
    """Half-lives from 1970 to publication. An undated article counts as published in 1970."""
    if published_at is None or half_life is None:
        return 0.0
    return published_at.timestamp() / half_life.total_seconds()


def cost_of(score: float, card: Card, half_life: timedelta | None) -> float:
    """-log2(score), less freshness. No clock is involved, so an order never goes stale."""
    return -math.log2(score) - freshness(card.published_at, half_life) if score else math.inf


def entry_of(match: Match, half_life: timedelta | None) -> Entry:
    _, article_id, score, mentioned, card = match
    assert card is not None, "a retraction has no place on a page"
    reason: Reason = "mention" if mentioned else "similar"
    return Entry.of(cost_of(score, card, half_life), article_id, score, reason, card)
