"""Nearest neighbours by hnswlib. Only a cache: the vectors themselves are in SQLite."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import hnswlib
import numpy as np
from numpy.typing import NDArray

LINKS = 12
EF_CONSTRUCTION = 40
EF_SEARCH = 128
_FIRST_CAPACITY = 1024


class Neighbours:
    """Labels are article numbers. They are added in order and never twice, because hnswlib
    keeps both copies of a label that is added again."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._index = hnswlib.Index("cosine", dimensions)
        self._index.init_index(_FIRST_CAPACITY, LINKS, EF_CONSTRUCTION, allow_replace_deleted=True)
        self._index.set_ef(EF_SEARCH)
        self._live = 0  # hnswlib's own count includes the deleted
        self.last = 0

    def __len__(self) -> int:
        return self._live

    def add(self, rows: Sequence[tuple[int, bytes | None]]) -> None:
        """Rows without a vector are passed over: a zero vector would get arbitrary neighbours."""
        self.last = rows[-1][0] if rows else self.last
        known = {number: vector for number, vector in rows if vector}
        if not known:
            return
        self._live += len(known)
        if self._live > self._index.max_elements:
            self._index.resize_index(self._live + self._live // 4)
        vectors = np.frombuffer(b"".join(known.values()), np.int8).reshape(len(known), -1)
        self._index.add_items(
            vectors.astype(np.float32), list(known), num_threads=1, replace_deleted=True
        )

    def remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            with contextlib.suppress(RuntimeError):  # it was never added, or is already deleted
                self._index.mark_deleted(number)
                self._live -= 1

    def nearest(self, vector: NDArray[np.float32], limit: int) -> list[tuple[float, int]]:
        """Cosines and numbers, nearest first."""
        limit = min(limit, self._live) if vector.any() else 0
        while limit:
            try:
                numbers, distances = self._index.knn_query(vector, limit, num_threads=1)
            except RuntimeError:  # fewer than that can be reached, as among many equal vectors
                limit //= 2
            else:
                return list(zip((1 - distances[0]).tolist(), numbers[0].tolist(), strict=True))
        return []

    def save(self, folder: Path, name: str) -> None:
        """The file's name holds its checksum, since hnswlib crashes on a damaged file."""
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{name}.tmp"
        self._index.save_index(str(draft))
        saved = draft.rename(folder / f"{name}-{self.last}-{_checksum(draft)}.hnsw")
        for other in folder.glob(f"{name}-*.hnsw"):
            if other != saved:
                other.unlink()

    def load(self, folder: Path, name: str, live: Iterable[int], last: int) -> bool:
        """Take up a saved index, unless it is damaged or ahead of a store that ends at `last`."""
        for path in folder.glob(f"{name}-*-*.hnsw"):
            saved_last, checksum = path.stem.split("-")[-2:]
            if checksum != _checksum(path):
                continue
            if int(saved_last) > last:
                path.unlink()  # its numbers will go to other articles
                continue
            self._index = hnswlib.Index("cosine", self._dimensions)
            self._index.load_index(str(path), allow_replace_deleted=True)
            self._index.set_ef(EF_SEARCH)
            labels = np.array(self._index.get_ids_list(), np.int64)
            gone = np.setdiff1d(labels, np.fromiter(live, np.int64), assume_unique=True)
            self.remove(gone.tolist())
            self._live, self.last = len(labels) - len(gone), int(saved_last)
            return True
        return False


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
