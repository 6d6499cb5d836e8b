"""The best matches of recently drawn pages, kept in memory so that a redraw reads nothing."""

import bisect
import itertools
from collections import OrderedDict
from collections.abc import Iterator, Sequence

from sakuin.index.entries import Entry, cost_of
from sakuin.index.match_store import MatchStore
from sakuin.index.matches import Match
from sakuin.index.page import Page, splice
from sakuin.index.settings import ListingSettings

MAX_ENTRIES = 130_000
SPARE_ENTRIES = 16
MAX_UNDRAWN_CHANGES = 12
"""More mean a backlog, when it is cheaper to read the head afresh once it is drawn."""


class Head:
    """A prefix of one keyword's stored matches, in order. It grows on demand."""

    def __init__(self, store: MatchStore, key: str, settings: ListingSettings) -> None:
        self._store, self._key, self._settings = store, key, settings
        self._step = settings.top + SPARE_ENTRIES
        self._entries: list[Entry] = []
        self._by_id: dict[str, Entry] = {}
        self._complete = False
        self.undrawn_changes = 0
        self.shown: Sequence[Entry] = ()
        """The page as it was last drawn."""
        self.page: Page | None = None
        """That page, for as long as new matches can be spliced into it."""

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return itertools.chain(self._entries[:], self._grow())

    def _grow(self) -> Iterator[Entry]:
        while not self._complete:
            last = self._entries[-1] if self._entries else None
            more = self._store.following(self._key, last, self._step)
            self._complete = len(more) < self._step
            self._entries += more
            self._by_id.update((entry.id, entry) for entry in more)
            yield from more

    def apply(self, match: Match) -> bool:
        """Follow a change to the store. False if it lies beyond the head."""
        old = self._by_id.pop(match.id, None)
        if old:
            self.page = None
            del self._entries[bisect.bisect_left(self._entries, old[:2])]
        if match.card is None:
            return old is not None
        cost = cost_of(match.score, match.card, self._store.half_life)
        if not self._complete and (not self._entries or (cost, match.id) > self._entries[-1][:2]):
            return old is not None
        entry = self._store.entry(match.id, cost, match.score, match.mentioned, match.card)
        self._by_id[match.id] = entry
        bisect.insort(self._entries, entry)
        if self.page and not splice(self.page, entry, self._settings):
            self.page = None
        return True

    def trim(self, last: Entry | None) -> None:
        """Keep what a drawing read, up to `last`, and a few to refill from."""
        if last is None:
            return
        length = bisect.bisect_left(self._entries, last[:2]) + 1 + SPARE_ENTRIES
        for entry in self._entries[length:]:
            del self._by_id[entry.id]
            self._complete = False
        del self._entries[length:]


class Heads:
    """Heads by keyword. Past a budget, the least recently drawn are let go."""

    def __init__(self, store: MatchStore, settings: ListingSettings) -> None:
        self._store, self._settings = store, settings
        self._heads: OrderedDict[str, Head] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._total = 0

    def apply(self, match: Match) -> bool:
        """Follow a change to the store. False if it cannot have changed the ranked page."""
        head = self._heads.get(match.key)
        if head is None:
            return True
        if not head.apply(match):
            return False
        head.undrawn_changes += 1
        if head.undrawn_changes > MAX_UNDRAWN_CHANGES:
            self.drop(match.key)
        return True

    def open(self, key: str) -> Head:
        if key not in self._heads:
            self._heads[key] = Head(self._store, key, self._settings)
        self._heads.move_to_end(key)
        return self._heads[key]

    def close(self, key: str, page: Page) -> None:
        head = self._heads[key]
        head.page, head.shown, head.undrawn_changes = page, page.entries, 0
        head.trim(page.last)
        self._total += len(head) - self._sizes.get(key, 0)
        self._sizes[key] = len(head)
        while self._total > MAX_ENTRIES:
            self.drop(next(iter(self._heads)))

    def spoil(self, key: str) -> None:
        """Something other than the ranked matches has changed, so the page must be drawn."""
        if key in self._heads:
            self._heads[key].page = None

    def drop(self, key: str) -> None:
        self._heads.pop(key, None)
        self._total -= self._sizes.pop(key, 0)
