"""Every current match in SQLite, ordered for each keyword, so that any page can be refilled."""

import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from weakref import WeakValueDictionary

from sakuin.index.database import create_tables, from_micros, to_micros
from sakuin.index.entries import Entry, Face, cost_of, entry_of, reason_of
from sakuin.index.matches import Card, Match

_TABLES = (
    """CREATE TABLE IF NOT EXISTS cards (
        id TEXT PRIMARY KEY, title TEXT, url TEXT, source TEXT, published_at INT, signature BLOB
    )""",
    """CREATE TABLE IF NOT EXISTS matches (
        id TEXT, key TEXT, cost REAL, score REAL, mentioned INT, PRIMARY KEY (id, key)
    ) WITHOUT ROWID""",
    "CREATE INDEX IF NOT EXISTS pages ON matches (key, cost, id, score, mentioned)",
)


class MatchStore:
    def __init__(self, db: sqlite3.Connection, half_life: timedelta | None) -> None:
        self._db = db
        self.half_life = half_life
        self._faces: WeakValueDictionary[str, Face] = WeakValueDictionary()
        """Those that some entry still holds, for its other pages to share."""
        create_tables(db, _TABLES)

    def put(self, matches: Sequence[Match]) -> None:
        """Store states, of which at most one is for any keyword and article."""
        cards = {match.id: match.card for match in matches if match.card}
        for article_id in cards:
            self._faces.pop(article_id, None)
        self._db.executemany(
            "INSERT OR REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?)",
            (
                (article_id, c.title, c.url, c.source, to_micros(c.published_at), c.signature)
                for article_id, c in cards.items()
            ),
        )
        self._db.executemany(
            "INSERT OR REPLACE INTO matches VALUES (?, ?, ?, ?, ?)",
            (
                (article_id, key, cost_of(score, card, self.half_life), score, int(mentioned))
                for key, article_id, score, mentioned, card in matches
                if card
            ),
        )
        if retracted := [(match.id, match.key) for match in matches if not match.card]:
            self._db.executemany("DELETE FROM matches WHERE id = ? AND key = ?", retracted)
            self._db.executemany(
                """DELETE FROM cards
                WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM matches WHERE id = ?1)""",
                {(article_id,) for article_id, _ in retracted},
            )

    def following(self, key: str, last: Entry | None, limit: int) -> list[Entry]:
        """The next entries of a page after `last`."""
        after = (last.cost, last.id) if last else (-math.inf, "")
        rows = self._db.execute(
            """SELECT id, cost, score, mentioned FROM matches
            WHERE key = ? AND (cost, id) > (?, ?) ORDER BY cost, id LIMIT ?""",
            (key, *after, limit),
        )
        return [self.entry(*row) for row in rows]

    def find(self, key: str, ids: Iterable[str]) -> Iterator[Entry]:
        query = "SELECT id, cost, score, mentioned FROM matches WHERE id = ? AND key = ?"
        return (self.entry(*row) for each in ids for row in self._db.execute(query, (each, key)))

    def entry(
        self, article_id: str, cost: float, score: float, mentioned: bool, card: Card | None = None
    ) -> Entry:
        if (face := self._faces.get(article_id)) is None:
            face = self._faces[article_id] = Face(article_id, card or self._card(article_id))
        return entry_of(face, cost, score, reason_of(mentioned))

    def _card(self, article_id: str) -> Card:
        row = self._db.execute("SELECT * FROM cards WHERE id = ?", (article_id,)).fetchone()
        _, title, url, source, published_at, signature = row
        return Card(title, url, source, from_micros(published_at), signature)
