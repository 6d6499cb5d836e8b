"""A full-text index that finds the articles which probably mention a keyword.

It holds stemmed words for scripts with spaces, and overlapping pairs of characters for Japanese,
so it needs no vocabulary. The mention finder has the last word on what it returns.
"""

import sqlite3
from collections.abc import Mapping

import numpy as np

from sakuin.events import Article, Keyword
from sakuin.index.database import create_tables, remember, remembered
from sakuin.text.characters import DIGIT, HIRAGANA, to_text
from sakuin.text.documents import END, Passages, clean

_SPACE = ord(" ")
_TABLE = """CREATE VIRTUAL TABLE IF NOT EXISTS lookup USING fts5 (
    title, body, content='', detail=column, columnsize=0, tokenize='porter ascii')"""
_FEWER_MERGES = "INSERT INTO lookup (lookup, rank) VALUES ('automerge', 16)"


def _tokenized(passages: Passages) -> list[str]:
    """Each passage as tokens between spaces: 肺がん予防 becomes 肺が がん ん予 予防 防."""
    codes = np.where(passages.kinds >= DIGIT, passages.folded, _SPACE).astype(np.uint32)
    codes[passages.starts[1:] - 1] = ord(END)
    japanese = passages.kinds >= HIRAGANA
    paired = np.append(japanese[1:], False)
    cells = np.empty((len(codes), 3), np.uint32)
    cells[:, 0] = codes
    cells[:, 1] = np.where(japanese & paired, np.roll(codes, -1), _SPACE)
    cells[:, 2] = _SPACE
    kept = np.ones(cells.shape, bool)
    kept[:, 1] = kept[:, 2] = japanese | paired
    return to_text(cells[kept]).split(END)[:-1]


def _expression(name: str) -> str:
    """Tokens hold only letters and digits, so nothing in a name is read as an operator."""
    tokens = _tokenized(Passages.of([clean(name)]))[0].split()
    # A run's last character may start a pair in the article, so it is a prefix, and a slow one.
    lone = [token for token in tokens if len(token) == 1 and token >= "ぁ"]
    whole = [f'"{token}"' for token in tokens if token not in lone]
    return " AND ".join(whole or [f'"{token}"*' for token in lone])


class Lookup:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        create_tables(db, [_TABLE, _FEWER_MERGES])
        self.last: int = remembered(db, "lookup_last", 0)
        """The number of the last article added. They are added in order."""

    def add(self, articles: Mapping[int, Article]) -> None:
        self._write(None, articles)
        self.last = max(articles)
        remember(self._db, "lookup_last", self.last)

    def remove(self, articles: Mapping[int, Article]) -> None:
        """The index keeps no text, so it needs the articles as they were added."""
        if added := {number: each for number, each in articles.items() if number <= self.last}:
            self._write("delete", added)

    def find(self, keyword: Keyword, limit: int) -> list[int]:
        """Those that name it in the title come first; then the latest to arrive."""
        names = filter(None, map(_expression, (keyword.keyword, *keyword.synonyms)))
        query = " OR ".join(f"({name})" for name in names)
        found: dict[int, None] = {}
        for scoped in (f"title : ({query})", query) if query else ():
            rows = self._db.execute(
                "SELECT rowid FROM lookup WHERE lookup MATCH ? ORDER BY rowid DESC LIMIT ?",
                (scoped, limit),
            )
            found.update((number, None) for (number,) in rows)
        return list(found)[:limit]

    def _write(self, command: str | None, articles: Mapping[int, Article]) -> None:
        fields = (field for each in articles.values() for field in (each.title, each.body))
        texts = _tokenized(Passages.of(map(clean, fields)))
        self._db.executemany(
            "INSERT INTO lookup (lookup, rowid, title, body) VALUES (?, ?, ?, ?)",
            zip([command] * len(articles), articles, texts[::2], texts[1::2], strict=True),
        )
