"""What a listing lane has put in the public topics, so that it publishes only changes."""

import sqlite3
from collections.abc import Iterator

from sakuin_stream.worker.lanes.outlet import digest

# A page can be drawn again, so its digest will do. Tags are kept whole.
_TABLES = (
    "CREATE TABLE IF NOT EXISTS published_pages (keyword BLOB PRIMARY KEY, digest) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS published_tags (id BLOB PRIMARY KEY, value BLOB)",
)


class Ledger:
    """A `note` method takes None for a removal, and returns whether the value is news."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        for statement in _TABLES:
            db.execute(statement)

    def note_page(self, keyword: bytes, value: bytes | None) -> bool:
        if value is None:
            return self._changes("DELETE FROM published_pages WHERE keyword = ?", keyword)
        upsert = """INSERT INTO published_pages VALUES (?1, ?2)
            ON CONFLICT (keyword) DO UPDATE SET digest = ?2 WHERE digest != ?2"""
        return self._changes(upsert, keyword, digest(value))

    def note_tags(self, article_id: bytes, value: bytes | None) -> bool:
        if value is None:
            return self._changes("DELETE FROM published_tags WHERE id = ?", article_id)
        upsert = """INSERT INTO published_tags VALUES (?1, ?2)
            ON CONFLICT (id) DO UPDATE SET value = ?2 WHERE value != ?2"""
        return self._changes(upsert, article_id, value)

    def tags(self, article_id: bytes) -> bytes | None:
        query = "SELECT value FROM published_tags WHERE id = ?"
        return next((value for (value,) in self._db.execute(query, [article_id])), None)

    def keywords(self) -> Iterator[bytes]:
        return (keyword for (keyword,) in self._db.execute("SELECT keyword FROM published_pages"))

    def tagged_ids(self) -> Iterator[bytes]:
        return (article_id for (article_id,) in self._db.execute("SELECT id FROM published_tags"))

    def forget_pages(self) -> None:
        self._db.execute("DELETE FROM published_pages")

    def _changes(self, statement: str, *values: bytes) -> bool:
        return self._db.execute(statement, values).rowcount > 0
