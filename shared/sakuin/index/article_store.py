"""Articles in SQLite: the winning version of every id, and what the model made of it.

Each new text takes a new number, higher than all before it. So an index that trails the store
only has to remember the last number that it saw. A deleted article keeps a row without text, so
that an old version cannot come back.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from sakuin.events import Article, Tag
from sakuin.index.database import create_tables, from_micros, to_micros
from sakuin.index.scoring import Scored
from sakuin.index.versions import Versioned

_TABLES = (
    # `edition` counts changes to the keywords, and is null for a deleted article.
    """CREATE TABLE IF NOT EXISTS articles (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp BLOB, updated_at INT, edition INT,
        published_at INT, vector BLOB, signature BLOB, scores BLOB, tags BLOB,
        source TEXT, url TEXT, title TEXT, body TEXT)""",
    "CREATE INDEX IF NOT EXISTS by_edition ON articles (edition) WHERE edition IS NOT NULL",
    """CREATE INDEX IF NOT EXISTS by_date ON articles (published_at)
        WHERE published_at IS NOT NULL""",
)
_STALE = 0


class Text(NamedTuple):
    """An article's number in the store, and its fields as they came."""

    number: int
    title: str
    body: str


@dataclass(frozen=True, slots=True)
class Stored:
    number: int
    version: Versioned
    scored: Scored | None
    """None for a deleted article."""

    @property
    def article(self) -> Article:
        return self.version.article

    @property
    def text(self) -> Text:
        return Text(self.number, self.article.title, self.article.body)


class ArticleStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        create_tables(db, _TABLES)
        self.last: int = self._value("SELECT coalesce(max(number), 0) FROM articles")
        self.live: int = self._value("SELECT count(*) FROM articles WHERE edition IS NOT NULL")

    def put(self, rows: Sequence[tuple[Versioned, Scored | None]], edition: int, gone: int) -> None:
        """Store new texts and deletes, which replace `gone` live articles."""
        self._db.executemany(
            f"INSERT OR REPLACE INTO articles VALUES ({', '.join('?' * 14)})",
            (_row(number, *row, edition) for number, row in enumerate(rows, self.last + 1)),
        )
        self.last += len(rows)
        self.live += sum(scored is not None for _, scored in rows) - gone

    def restamp(self, versions: Iterable[Versioned]) -> None:
        self._db.executemany(
            "UPDATE articles SET stamp = ? WHERE id = ?",
            ((version.stamp, version.article.id) for version in versions),
        )

    def rescore(self, rows: Iterable[tuple[int, Scored]], edition: int) -> None:
        self._db.executemany(
            "UPDATE articles SET edition = ?, scores = ?, tags = ? WHERE number = ?",
            ((edition, orjson.dumps(s.scores), orjson.dumps(s.tags), n) for n, s in rows),
        )

    def mark_stale(self, ids: Iterable[str]) -> None:
        self._db.executemany(
            f"UPDATE articles SET edition = {_STALE} WHERE id = ? AND edition IS NOT NULL",
            ((article_id,) for article_id in ids),
        )

    def by_id(self, ids: Iterable[str]) -> dict[str, Stored]:
        """Deleted articles are included."""
        found = (self._db.execute("SELECT * FROM articles WHERE id = ?", (i,)) for i in ids)
        return {row[1]: _stored(row) for rows in found for row in rows}

    def unknown(self, ids: Iterable[str]) -> list[str]:
        """Those ids that no record has had."""
        query = "SELECT EXISTS (SELECT 1 FROM articles WHERE id = ?)"
        return [article_id for article_id in ids if not self._value(query, article_id)]

    def by_number(self, numbers: Iterable[int]) -> list[Stored]:
        return [stored for number in numbers for stored in self._live("number = ?", number)]

    def after(self, number: int, limit: int) -> list[Stored]:
        return self._live("number > ? ORDER BY number LIMIT ?", number, limit)

    def scored_before(self, edition: int, limit: int) -> list[Stored]:
        """The longest out of date first, so that frequent changes starve no article."""
        return self._live("edition < ? ORDER BY edition LIMIT ?", edition, limit)

    def any_scored_before(self, edition: int) -> bool:
        return bool(
            self._value("SELECT EXISTS (SELECT 1 FROM articles WHERE edition < ?)", edition)
        )

    def published_before(self, time: datetime, limit: int) -> list[Stored]:
        return self._live("published_at < ? LIMIT ?", to_micros(time), limit)

    def numbers(self) -> Iterator[int]:
        """Of the live articles."""
        return (n for (n,) in self._db.execute("SELECT number FROM articles WHERE edition >= 0"))

    def vectors_after(self, number: int, limit: int) -> list[tuple[int, bytes | None]]:
        query = "SELECT number, vector FROM articles WHERE number > ? ORDER BY number LIMIT ?"
        return self._db.execute(query, (number, limit)).fetchall()

    def texts_after(self, number: int, limit: int) -> list[Text]:
        query = """SELECT number, title, body FROM articles
            WHERE +edition IS NOT NULL AND number > ? ORDER BY number LIMIT ?"""
        return list(map(Text._make, self._db.execute(query, (number, limit))))

    def _live(self, condition: str, *values: object) -> list[Stored]:
        query = f"SELECT * FROM articles WHERE +edition IS NOT NULL AND {condition}"
        return [_stored(row) for row in self._db.execute(query, values)]

    def _value(self, query: str, *values: object) -> Any:
        return self._db.execute(query, values).fetchone()[0]


def _row(number: int, version: Versioned, scored: Scored | None, edition: int) -> tuple[Any, ...]:
    article = version.article
    head = number, article.id, version.stamp, to_micros(article.updated_at)
    if scored is None:
        return head + (None,) * 10
    return (
        *head,
        *(edition, to_micros(article.published_at), scored.vector, scored.signature),
        *(orjson.dumps(scored.scores), orjson.dumps(scored.tags)),
        *(article.source, article.url, article.title, article.body),
    )


def _stored(row: Sequence[Any]) -> Stored:
    number, article_id, stamp, updated_at, edition, published_at = row[:6]
    vector, signature, scores, tags, source, url, title, body = row[6:]
    if edition is None:
        article = Article(article_id, updated_at=from_micros(updated_at), deleted=True)
        return Stored(number, Versioned.from_stamp(article, stamp), None)
    dates = from_micros(published_at), from_micros(updated_at)
    article = Article(article_id, title, body, source, url, *dates)
    scored = Scored(
        vector,
        signature,
        {key: (score, mentioned) for key, (score, mentioned) in orjson.loads(scores).items()},
        tuple(Tag(**tag) for tag in orjson.loads(tags)),
    )
    return Stored(number, Versioned.from_stamp(article, stamp), scored)
