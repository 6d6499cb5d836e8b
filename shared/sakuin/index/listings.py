"""The second stage: matches, feedback and edits in, listings out."""

import itertools
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sakuin.clicks.feedback import Feedback, Verdict
from sakuin.events import Edit, Item, Listing
from sakuin.index.catalog import Catalog, changed_keys
from sakuin.index.entries import Entry, freshness, items_of, listing_json
from sakuin.index.heads import Head, Heads
from sakuin.index.match_store import MatchStore
from sakuin.index.matches import Match
from sakuin.index.page import END_OF_TIME, Omission, Page, draw_page
from sakuin.index.settings import ListingSettings
from sakuin.index.verdicts import Verdicts


@dataclass(frozen=True, slots=True)
class Drawn:
    """A page. `json` is its record in the listings topic."""

    keyword: str
    json: bytes
    model: str
    entries: Collection[Entry]

    @property
    def items(self) -> tuple[Item, ...]:
        return items_of(self.entries)

    def listing(self) -> Listing:
        return Listing(keyword=self.keyword, model=self.model, items=self.items)


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an article stands on a page, and what put it there."""

    status: Literal["listed", "below_top", "unmatched"] | Omission
    position: int | None = None
    duplicate_of: str | None = None
    freshness: float = 1.0
    """The factor on its score for its age, against an article published now."""
    feedback: Verdict | None = None
    edits: tuple[Edit, ...] = ()


class Listings:
    """The pages of the keywords for which `owns(key)` holds.

    Nothing here commits. After a rollback, make a new object. `as_of` must not go back past
    midnight UTC, because feedback that has left its window is deleted.
    """

    def __init__(
        self,
        model_id: str,
        db: sqlite3.Connection,
        settings: ListingSettings,
        catalog: Catalog,
        owns: Callable[[str], bool] = lambda key: True,
    ) -> None:
        self._model_id, self._settings, self._owns = model_id, settings, owns
        self._matches = MatchStore(db, settings.half_life)
        self._verdicts = Verdicts(db, settings.feedback_window)
        self._heads = Heads(self._matches, settings)
        self._catalog = catalog
        self._dirty = set(catalog.keywords)
        self._hashes: dict[str, int] = {}
        self._valid_until: dict[str, datetime] = {}
        self._next_change = END_OF_TIME

    @property
    def dirty(self) -> bool:
        return bool(self._dirty or self._verdicts.stale)

    def apply(self, matches: Iterable[Match]) -> None:
        """Matches of unknown keywords are kept too: the keyword may be on its way."""
        latest = list({(match.key, match.id): match for match in matches}.values())
        self._matches.put(latest)
        self._spoil([match.key for match in latest if self._is_singled_out(match)])
        self._dirty.update([match.key for match in latest if self._heads.apply(match)])

    def apply_feedback(self, states: Sequence[Feedback]) -> None:
        self._verdicts.merge(states)

    def set_catalog(self, catalog: Catalog) -> None:
        old, self._catalog = self._catalog, catalog
        self._spoil(changed_keys(old.keywords, catalog.keywords))
        for page in changed_keys(old.edits, catalog.edits):
            self._spoil(catalog.keywords if page is None else [page])

    def redraw_all(self) -> None:
        """Make the next `render` return every page, changed or not."""
        self._dirty.update(self._catalog.keywords)
        self._hashes = dict.fromkeys(self._hashes, 0)

    def render(self, as_of: datetime, limit: int | None = None) -> dict[str, Drawn | None]:
        """The pages that differ from when they were last rendered; None for a removed keyword.

        With a `limit`, only that many are drawn and the rest stay dirty.
        """
        self._advance(as_of)
        stale = list(itertools.islice(self._verdicts.stale, limit))
        self._spoil(filter(self._verdicts.refresh, stale))
        changed: dict[str, Drawn | None] = {}
        for _ in range(min(len(self._dirty), limit or len(self._dirty))):
            key = self._dirty.pop()
            if key not in self._catalog.keywords:
                self._heads.drop(key)
                if self._hashes.pop(key, None) is not None:
                    changed[key] = None
            elif self._owns(key):
                drawn = self._drawn_page(key, as_of)
                if self._hashes.get(key) != hash(drawn.json):
                    self._hashes[key] = hash(drawn.json)
                    changed[key] = drawn
        return changed

    def page(self, key: str, as_of: datetime) -> Drawn | None:
        """One page as it stands, if its keyword is live. `render` still reports its change."""
        self._advance(as_of)
        return self._drawn_page(key, as_of) if key in self._catalog.keywords else None

    def placement(self, key: str, article_id: str, as_of: datetime) -> Placement:
        self._advance(as_of)
        self._heads.spoil(key)  # only a drawing says what is omitted
        page = self._draw(key, as_of)
        edits = tuple(e for e in self._catalog.edits_on(key, as_of) if e.id == article_id)
        verdict = self._verdicts.on(key, article_id)
        entry = next(self._matches.find(key, [article_id]), None)
        if entry is None:
            return Placement("unmatched", feedback=verdict, edits=edits)
        half_life = self._settings.half_life
        age = freshness(as_of, half_life) - freshness(entry.face.card.published_at, half_life)
        ids = [each.id for each in page.entries]
        position = ids.index(article_id) + 1 if article_id in ids else None
        absent: Literal["below_top", "unmatched"] = "below_top" if entry.score else "unmatched"
        return Placement(
            "listed" if position else page.omitted.get(article_id) or absent,
            position,
            page.duplicate_of.get(article_id),
            0.5 ** max(age, 0),
            verdict,
            edits,
        )

    def _draw(self, key: str, as_of: datetime) -> Page:
        if self._verdicts.refresh(key):
            self._spoil([key])
        head = self._heads.open(key)
        page = head.page
        if page is None or not page.valid_from <= as_of < page.valid_until:
            page = self._draw_afresh(key, head, as_of)
        self._heads.close(key, page)
        self._valid_until[key] = page.valid_until
        self._next_change = min(self._next_change, page.valid_until)
        return page

    def _draw_afresh(self, key: str, head: Head, as_of: datetime) -> Page:
        edits = list(self._catalog.edits_on(key, as_of))
        verdicts = self._verdicts.moving(key)
        ids = {edit.id for edit in edits if edit.action == "pin"}
        ids.update(article_id for article_id, verdict in verdicts.items() if verdict.boost != 1)
        singled_out = {entry.id: entry for entry in self._matches.find(key, ids)}
        return draw_page(head, self._settings, as_of, edits, verdicts, singled_out, head.shown)

    def _drawn_page(self, key: str, as_of: datetime) -> Drawn:
        page, model = self._draw(key, as_of), self._model_id
        name = self._catalog.keywords[key].keyword
        return Drawn(name, listing_json(name, model, page.json), model, page.entries)

    def _advance(self, as_of: datetime) -> None:
        """Mark the pages that the clock has changed."""
        self._verdicts.advance(as_of)
        if as_of >= self._next_change:
            due = [key for key, until in self._valid_until.items() if until <= as_of]
            self._dirty.update(due)
            for key in due:
                del self._valid_until[key]
            self._next_change = min(self._valid_until.values(), default=END_OF_TIME)

    def _spoil(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._heads.spoil(key)
            self._dirty.add(key)

    def _is_singled_out(self, match: Match) -> bool:
        return match.id in self._catalog.pins or match.id in self._verdicts.moving(match.key)
