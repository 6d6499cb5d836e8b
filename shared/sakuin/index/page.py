"""Draws one page: pins first, then matches in order, less whatever must not be shown."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from sakuin.clicks.feedback import Verdict
from sakuin.events import Edit
from sakuin.index.database import oldest_kept
from sakuin.index.duplicates import are_copies
from sakuin.index.entries import Entry
from sakuin.index.settings import ListingSettings

MAX_PAGE_BYTES = 900_000
"""Kafka's default limit on a record is 1 MiB."""

Omission = Literal["blocked", "embargoed", "expired", "ignored", "duplicate"]

END_OF_TIME = datetime.max.replace(tzinfo=UTC)


@dataclass(slots=True)
class Page:
    entries: list[Entry] = field(default_factory=list)
    omitted: dict[str, Omission] = field(default_factory=dict)
    """Why articles that rank high enough are not shown."""
    duplicate_of: dict[str, str] = field(default_factory=dict)
    depth: int = 0
    """How many of the ranked matches were read."""
    valid_until: datetime = END_OF_TIME
    """When the clock alone may change the page."""


def draw_page(
    ranked: Iterable[Entry],
    singled_out: Mapping[str, Entry],
    edits: Sequence[Edit],
    verdicts: Mapping[str, Verdict],
    settings: ListingSettings,
    as_of: datetime,
) -> Page:
    """`ranked` is read only as far as needed. `singled_out` holds the entries of the articles
    that are pinned or boosted, wherever they rank; `edits` are those in force."""
    page = Page(valid_until=min((edit.until for edit in edits if edit.until), default=END_OF_TIME))
    barred: dict[str, Omission] = {i: "ignored" for i, v in verdicts.items() if v.dropped}
    pins = _pins(edits, singled_out)
    for article_id in pins:
        barred.pop(article_id, None)
    barred.update((edit.id, "blocked") for edit in edits if edit.action == "block")

    def unmoved() -> Iterator[Entry]:
        for entry in ranked:
            page.depth += 1
            if entry.cost == math.inf:  # only matches kept for a pin are left
                return
            if entry.id not in singled_out:
                yield entry

    moved = sorted(
        entry._replace(cost=entry.cost - math.log2(verdicts[entry.id].boost))
        for entry in singled_out.values()
        if entry.id not in pins and entry.cost < math.inf
    )
    ahead = [*pins.values(), *moved]
    candidates = heapq.merge(ahead, unmoved()) if ahead else unmoved()
    _fill(page, candidates, barred, settings, as_of)
    return page


def _pins(edits: Sequence[Edit], entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """In page order: the latest pin first, then by id."""
    pins = [edit for edit in edits if edit.action == "pin" and edit.id in entries]
    pins.sort(key=lambda pin: (-pin.at.timestamp() if pin.at else math.inf, pin.id))
    found = (entries[pin.id] for pin in pins)
    return {e.id: Entry.of(-math.inf, e.id, e.item.score, "pin", e.card) for e in found}


def _fill(
    page: Page,
    candidates: Iterable[Entry],
    barred: Mapping[str, Omission],
    settings: ListingSettings,
    as_of: datetime,
) -> None:
    cutoff = oldest_kept(as_of, settings.retention)
    earliest = END_OF_TIME
    by_anchor: dict[bytes, list[Entry]] = {}
    room = MAX_PAGE_BYTES
    for entry in candidates:
        if entry.id in barred:
            page.omitted[entry.id] = barred[entry.id]
            continue
        if published_at := entry.card.published_at:
            if published_at > as_of:
                page.omitted[entry.id] = "embargoed"
                page.valid_until = min(page.valid_until, published_at)
                continue
            if published_at < cutoff:
                page.omitted[entry.id] = "expired"
                continue
            if published_at < earliest:
                earliest = published_at
        if not by_anchor.keys().isdisjoint(entry.anchors) and entry.item.reason != "pin":
            alike = (other for anchor in entry.anchors for other in by_anchor.get(anchor, ()))
            if original := next((o for o in alike if are_copies(o.card, entry.card)), None):
                page.omitted[entry.id] = "duplicate"
                page.duplicate_of[entry.id] = original.id
                continue
        room -= entry.size
        if room < 0:
            break
        page.entries.append(entry)
        if len(page.entries) == settings.top:
            break
        for anchor in entry.anchors:
            by_anchor.setdefault(anchor, []).append(entry)
    if settings.retention and END_OF_TIME - earliest > settings.retention:
        page.valid_until = min(page.valid_until, earliest + settings.retention)
