"""A full-text index that finds the articles which probably mention a keyword.

It holds whole words for scripts with spaces, and overlapping pairs of characters for Japanese,
so it needs no vocabulary. The mention finder has the last word on what it returns.
"""

import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np

from sakuin.events import Keyword
from sakuin.index.article_store import Text
from sakuin.index.database import create_tables, remember, remembered
from sakuin.text.characters import DIGIT, HIRAGANA, KANJI, CodeTable, kind_of, to_text
from sakuin.text.documents import END, Passages, clean
from sakuin.text.spellings import spellings_of

_SPACE = ord(" ")
_SPELLINGS = 12  # of each name
_is_particle = CodeTable("のをはにでとも".__contains__)
# Titles, then whole texts. One table would have to note each token's column, at twice the cost.
_TABLES = "title_lookup", "text_lookup"
_SETUP = (
    """CREATE VIRTUAL TABLE IF NOT EXISTS {0} USING fts5 (
        tokens, content='', detail=none, columnsize=0, tokenize='ascii')""",
    "INSERT INTO {0} ({0}, rank) VALUES ('automerge', 16)",
    # Bytes gathered before a segment is written. The default is a few dozen articles' worth.
    "INSERT INTO {0} ({0}, rank) VALUES ('hashsize', 4 << 20)",
)
# Format 1 had that one table. Its successors start empty, and fill from the stored articles.
_UPGRADE = "DROP TABLE IF EXISTS lookup", "DELETE FROM index_meta WHERE name = 'lookup_last'"


def _tokenized(passages: Passages) -> list[str]:
    """Each passage as tokens between spaces: 肺がんの予防 becomes 肺が がん んの 予防 防.

    A pair that most likely straddles two words is left out, which halves the cost.
    """
    kinds, folded = passages.kinds, passages.folded
    next_kinds, following = np.roll(kinds, -1), np.roll(folded, -1)
    japanese, before_japanese, kanji = kinds >= HIRAGANA, next_kinds >= HIRAGANA, kinds == KANJI
    paired = japanese & (kinds == next_kinds)
    paired |= kanji & before_japanese & (_is_particle(following) == 0)
    cells = np.full((len(kinds), 3), _SPACE, np.uint32)
    np.copyto(cells[:, 0], folded, where=np.where(japanese, paired | kanji, kinds >= DIGIT))
    np.copyto(cells[:, 1], following, where=paired)
    cells[passages.starts[1:] - 1, 0] = ord(END)
    kept = np.ones(cells.shape, bool)
    kept[:, 1], kept[:, 2] = paired, japanese | before_japanese
    return to_text(cells[kept]).split(END)[:-1]


def _query(keyword: Keyword) -> str:
    names = keyword.keyword, *keyword.synonyms
    spelled = Passages.of(one.text for name in names for one in spellings_of(name)[:_SPELLINGS])
    clauses = dict.fromkeys(_clause(tokens.split()) for tokens in _tokenized(spelled))
    return " OR ".join(f"({clause})" for clause in clauses if clause)


def _clause(tokens: Sequence[str]) -> str:
    """Tokens hold only letters and digits, so nothing in a name is read as an operator."""
    # A kanji alone may start a pair in the article, so it is a prefix, and a slow one.
    lone = [token for token in tokens if len(token) == 1 and kind_of(token) == KANJI]
    whole = [f'"{token}"' for token in tokens if token not in lone]
    return " AND ".join(whole or [f'"{token}"*' for token in lone])


class Lookup:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        create_tables(db, [*_UPGRADE, *(sql.format(table) for table in _TABLES for sql in _SETUP)])
        self.last: int = remembered(db, "text_lookup_last", 0)
        """The number of the last article added. They are added in order."""

    def add(self, texts: Sequence[Text]) -> None:
        self._write(None, texts)
        self.last = texts[-1].number
        remember(self._db, "text_lookup_last", self.last)

    def remove(self, texts: Iterable[Text]) -> None:
        """The index keeps no text, so it needs the articles as they were added."""
        if added := sorted(text for text in texts if text.number <= self.last):
            self._write("delete", added)

    def find(self, keyword: Keyword, limit: int) -> list[int]:
        """Those that name it in the title come first; then the latest to arrive."""
        query = _query(keyword)
        found: dict[int, None] = {}
        for table in _TABLES:
            if query and len(found) < limit:
                sql = f"SELECT rowid FROM {table}(?) ORDER BY rowid DESC LIMIT ?"
                found.update((n, None) for (n,) in self._db.execute(sql, (query, limit)))
        return list(found)[:limit]

    def _write(self, command: str | None, texts: Sequence[Text]) -> None:
        fields = _tokenized(Passages.of(clean(field) for text in texts for field in text[1:]))
        titles, bodies = fields[::2], fields[1::2]
        wholes = [f"{title} {body}" for title, body in zip(titles, bodies, strict=True)]
        for table, tokens in zip(_TABLES, (titles, wholes), strict=True):
            self._db.executemany(
                f"INSERT INTO {table} ({table}, rowid, tokens) VALUES (?, ?, ?)",
                [(command, text.number, each) for text, each in zip(texts, tokens, strict=True)],
            )
