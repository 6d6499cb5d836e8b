"""Finds stored articles by vector and by text, through two indexes that trail the store.

No listing waits on these indexes, so the costly one, the text lookup, is filled in idle moments.
"""

import secrets
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sakuin.events import Keyword
from sakuin.index.article_store import ArticleStore, Stored
from sakuin.index.database import remembered
from sakuin.index.lookup import Lookup
from sakuin.index.neighbours import Neighbours

WARM_VECTORS = 64
WARM_TEXTS = 24


class Retrieval:
    def __init__(self, db: sqlite3.Connection, store: ArticleStore, dimensions: int) -> None:
        self._store = store
        self._neighbours = Neighbours(dimensions)
        self._lookup = Lookup(db)
        # Names the saved index, so that one left by an earlier database is never taken up.
        self._name = "neighbours-" + remembered(db, "identity", secrets.token_hex(8))
        self._texts_seen = self._lookup.last

    @property
    def behind(self) -> int:
        """About how many articles cannot be found yet."""
        return self._store.last - min(self._neighbours.last, self._texts_seen)

    def follow(self, removed: Sequence[Stored], added: int) -> None:
        """Keep up with a change to the store."""
        self._neighbours.remove(stored.number for stored in removed)
        self._lookup.remove(stored.text for stored in removed)
        self._neighbours.add(self._store.vectors_after(self._neighbours.last, added))

    def warm(self) -> None:
        """Catch up by one step, of a few milliseconds."""
        self._neighbours.add(self._store.vectors_after(self._neighbours.last, WARM_VECTORS))
        rows = self._store.texts_after(self._texts_seen, WARM_TEXTS)
        if rows:
            self._lookup.add(rows)
        self._texts_seen = rows[-1].number if len(rows) == WARM_TEXTS else self._store.last

    def nearest(self, vector: NDArray[np.float32], limit: int) -> list[tuple[float, int]]:
        return self._neighbours.nearest(vector, limit)

    def mentioning(self, keyword: Keyword, limit: int) -> list[int]:
        return self._lookup.find(keyword, limit)

    def save(self, folder: Path) -> None:
        """Save hnswlib's index. Call this only when the database has nothing uncommitted."""
        self._neighbours.save(folder, self._name)

    def load(self, folder: Path) -> bool:
        """False if there is no usable file. `warm` then rebuilds the index."""
        return self._neighbours.load(folder, self._name, self._store.numbers(), self._store.last)
