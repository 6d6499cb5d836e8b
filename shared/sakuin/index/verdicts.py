"""What readers' feedback does to each page today, worked out only when it may have changed."""

import sqlite3
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from sakuin.clicks.feedback import MIN_READERS, NEVER, Feedback, Verdict, day_of, judge
from sakuin.index.feedback_store import FeedbackStore


class Verdicts:
    def __init__(self, db: sqlite3.Connection, window: timedelta) -> None:
        self._store, self._window = FeedbackStore(db), window
        self._today = NEVER
        self._moving: dict[str, Mapping[str, Verdict]] = {}
        self.stale: set[str] = set()
        """Pages whose feedback has changed since they were judged. Most of it moves nothing."""

    def merge(self, states: Sequence[Feedback]) -> None:
        self._store.merge(states)
        self.stale.update(state.key for state in states)

    def advance(self, as_of: datetime) -> None:
        """Move the window, and delete what has left it."""
        if day_of(as_of) != self._today:
            self._today = day_of(as_of)
            self.stale.update(self._store.keys())
            self._store.forget_before(self._first_day)

    def refresh(self, key: str) -> bool:
        """Judge a page if it is stale, and return whether that moves any article."""
        if key not in self.stale:
            return False
        self.stale.remove(key)
        verdicts = judge(self._store.tallies(key, self._first_day, self._today, MIN_READERS))
        before = self.moving(key)
        self._moving[key] = {i: v for i, v in verdicts.items() if v.boost != 1 or v.dropped}
        return _effects(self._moving[key]) != _effects(before)

    def moving(self, key: str) -> Mapping[str, Verdict]:
        """By article id, those that had an effect when the page was last judged."""
        return self._moving.get(key, {})

    def on(self, key: str, article_id: str) -> Verdict | None:
        """One article's verdict as of now, even if it has no effect."""
        return judge(self._store.tallies(key, self._first_day, self._today)).get(article_id)

    @property
    def _first_day(self) -> int:
        return max(self._today - self._window.days, NEVER + 1)


def _effects(verdicts: Mapping[str, Verdict]) -> dict[str, tuple[float, bool]]:
    return {article_id: (each.boost, each.dropped) for article_id, each in verdicts.items()}
