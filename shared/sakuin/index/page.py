"""Draws one page: pins first, then matches in order, less whatever must not be shown."""

import bisect
import heapq
import itertools
import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, Literal

from sakuin.clicks.feedback import Verdict
from sakuin.events import Edit
from sakuin.index.database import oldest_kept
from sakuin.index.entries import Entry, Face, entry_of
from sakuin.index.settings import ListingSettings
from sakuin.index.stories import Stories

MAX_PAGE_BYTES = 900_000
"""Kafka's default limit on a record is 1 MiB."""

Omission = Literal["blocked", "embargoed", "expired", "ignored", "duplicate"]

END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_NOTHING: Mapping[str, Any] = MappingProxyType({})


@dataclass(slots=True)
class Page:
    valid_from: datetime
    barred: Mapping[str, Omission]
    entries: list[Entry] = field(default_factory=list)
    """In page order. The list is never changed once the page is drawn."""
    json: bytearray = field(default_factory=bytearray)
    """The entries' JSON, end to end. To gather it anew for each change would cost far more."""
    sizes: array[int] = field(default_factory=lambda: array("I"))
    """Of each entry's part of `json`."""
    stories: Stories = field(default_factory=Stories)
    room: int = 0
    """Bytes to spare; negative if the page was cut short for want of them."""
    omitted: dict[str, Omission] = field(default_factory=dict)
    """Why articles that rank high enough are not shown. `splice` does not keep this up."""
    duplicate_of: dict[str, str] = field(default_factory=dict)
    last: Entry | None = None
    """The entry at which the page was full. No match that ranks below it can change the page."""
    valid_until: datetime = END_OF_TIME
    """When the clock alone may change the page."""

    def insert(self, place: int, entry: Entry, json: bytes) -> None:
        start = sum(self.sizes[:place])
        self.entries.insert(place, entry)
        self.json[start:start] = json
        self.sizes.insert(place, len(json))
        self.stories.add(entry.face)
        self.room -= len(json)

    def pop(self) -> None:
        size = self.sizes.pop()
        del self.json[-size:]
        self.stories.remove(self.entries.pop().face)
        self.room += size


def draw_page(
    ranked: Iterable[Entry],
    settings: ListingSettings,
    as_of: datetime,
    edits: Sequence[Edit],
    verdicts: Mapping[str, Verdict] = _NOTHING,
    singled_out: Mapping[str, Entry] = _NOTHING,
    shown_before: Iterable[Entry] = (),
) -> Page:
    """`ranked` is read only as far as needed, and `edits` are those in force. `singled_out` holds
    the articles that are pinned or boosted, wherever they rank. `shown_before` only saves work."""
    barred: dict[str, Omission] = {i: "ignored" for i, v in verdicts.items() if v.dropped}
    if singled_out:
        pins = _pins(edits, singled_out)
        moved = sorted(
            entry._replace(cost=entry.cost - math.log2(verdicts[entry.id].boost))
            for entry in singled_out.values()
            if entry.id not in pins
        )
        unmoved = (entry for entry in ranked if entry.id not in singled_out)
        ranked = itertools.chain(pins.values(), heapq.merge(moved, unmoved))
        for article_id in pins:
            barred.pop(article_id, None)
    barred.update((edit.id, "blocked") for edit in edits if edit.action == "block")
    page = _fill(ranked, barred, {entry.id: entry for entry in shown_before}, settings, as_of)
    page.valid_until = min([page.valid_until, *(edit.until for edit in edits if edit.until)])
    return page


def splice(page: Page, entry: Entry, settings: ListingSettings) -> bool:
    """Give a new match, neither pinned nor boosted, its place without drawing the page again.

    False if it may do more than push the last entry off. The page must then be drawn.
    """
    if entry.cost == math.inf or (page.last and entry[:2] > page.last[:2]):
        return True
    face, date, json = entry.face, entry.face.card.published_at, entry.json()
    if entry.id in page.barred or page.room < len(json) or page.stories.copies_of(face):
        return False
    page.entries = entries = page.entries.copy()
    page.insert(bisect.bisect(entries, entry), entry, json)
    if len(entries) > settings.top:
        page.pop()
    if len(entries) == settings.top:
        page.last = entries[-1]
    if date:
        page.valid_from = max(page.valid_from, date)
        page.valid_until = min(page.valid_until, _expiry(date, settings))
    return True


def _expiry(date: datetime, settings: ListingSettings) -> datetime:
    retention = settings.retention
    return date + retention if retention and END_OF_TIME - date > retention else END_OF_TIME


def _pins(edits: Sequence[Edit], entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """In page order: the latest pin first, then by id."""
    pins = [edit for edit in edits if edit.action == "pin" and edit.id in entries]
    pins.sort(key=lambda pin: (-pin.at.timestamp() if pin.at else math.inf, pin.id))
    found = (entries[pin.id] for pin in pins)
    return {entry.id: entry_of(entry.face, -math.inf, entry.score, "pin") for entry in found}


def _fill(
    candidates: Iterable[Entry],
    barred: Mapping[str, Omission],
    shown_before: Mapping[str, Entry],
    settings: ListingSettings,
    as_of: datetime,
) -> Page:
    """Entries that shared the last page are not copies of each other. So a redraw compares only
    the pairs that include a newcomer, which is what makes it quick."""
    page, top, room = Page(as_of, barred), settings.top, MAX_PAGE_BYTES
    shown, cutoff = page.entries, oldest_kept(as_of, settings.retention)
    veterans: set[Face] = set()
    parts: list[bytes] = []
    for entry in candidates:
        cost, article_id, _, reason, face = entry
        date = face.card.published_at
        if cost == math.inf:  # only matches kept for a pin are left
            break
        if article_id in barred:
            page.omitted[article_id] = barred[article_id]
            continue
        if date and not cutoff <= date <= as_of:
            page.omitted[article_id] = "expired" if date < cutoff else "embargoed"
            page.valid_until = min(page.valid_until, END_OF_TIME if date < cutoff else date)
            continue
        is_veteran = shown_before.get(article_id) is entry
        copies = page.stories.copies_of(face, ruled_out=veterans if is_veteran else ())
        if copies and reason != "pin":
            page.omitted[article_id] = "duplicate"
            page.duplicate_of[article_id] = next(each.id for each in shown if each.face in copies)
            continue
        room -= len(json := entry.json())
        if room >= 0:
            shown.append(entry)
            parts.append(json)
            page.stories.add(face)
        if room < 0 or len(shown) == top:
            page.last = entry
            break
        if is_veteran:
            veterans.add(face)
    page.json, page.sizes, page.room = bytearray().join(parts), array("I", map(len, parts)), room
    if settings.retention:
        dates = (entry.face.card.published_at for entry in shown)
        earliest = min(filter(None, dates), default=END_OF_TIME)
        page.valid_until = min(page.valid_until, _expiry(earliest, settings))
    return page
