"""Titles as overlapping runs of characters, which say what single known terms cannot.

A fragment is six bytes of UTF-8: six Latin letters, or two Japanese characters. Those inside a
word tie a new word to its kin (phospho-, -omics). Those across a space tell neural networks from
social networks.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, Rows, Sparse, distinct, largest
from sakuin.embedding.terms import inverse_frequencies, weigh_terms
from sakuin.text.characters import fold

_BYTES = 6
_LONGEST_TITLE = 200
_MOST_FRAGMENTS = 20_000
_LEAST_TITLES = 2
_GAP = re.compile(r"\W+")


@dataclass(frozen=True)
class Fragments:
    known: NDArray[np.int64]
    """Each fragment's bytes as a number, sorted."""
    idf: Floats

    def transform(self, titles: Iterable[str]) -> Sparse:
        """Titles × known fragments, weighed as terms are."""
        return weigh_terms(_count(*_cut(titles), self.known), self.idf)


def learn_fragments(titles: Iterable[str]) -> Fragments:
    """The most widespread fragments of these titles."""
    fragments, rows, count = _cut(titles)
    met = distinct(fragments)
    counts = _count(fragments, rows, count, met)
    spread = np.bincount(counts.indices, minlength=len(met))
    kept = largest(spread.astype(np.float32), _MOST_FRAGMENTS)
    kept = kept[spread[kept] >= _LEAST_TITLES]
    return Fragments(met[kept], inverse_frequencies(counts)[kept])


def _cut(titles: Iterable[str]) -> tuple[NDArray[np.int64], Rows, int]:
    """Every fragment, the title that it came from, and the number of titles."""
    texts = [_GAP.sub(" ", f" {title[:_LONGEST_TITLE]} ") for title in titles]
    # A fragment that runs past its title holds a zero byte, so it is like none inside another.
    data = fold(("\0" * _BYTES).join([*texts, "\0\0"])).encode()
    heads = np.frombuffer(data, np.uint8)[:-7]
    fragments = np.ndarray(len(heads), ">i8", data, strides=1) >> 8 * (8 - _BYTES)
    rows = np.cumsum(heads == 0) // _BYTES
    is_whole = (heads != 0) & (heads & 0xC0 != 0x80) & (fragments & 0xFF != 0)
    return fragments[is_whole], rows[is_whole], len(texts)


def _count(
    fragments: NDArray[np.int64], rows: Rows, count: int, known: NDArray[np.int64]
) -> Sparse:
    columns = known.searchsorted(fragments)
    is_known = known.searchsorted(fragments, "right") > columns
    cells, times = np.unique(rows[is_known] * len(known) + columns[is_known], return_counts=True)
    bounds = cells.searchsorted(np.arange(count + 1) * len(known)).astype(np.int32)
    columns = (cells % max(len(known), 1)).astype(np.int32)
    return Sparse((times.astype(np.float32), columns, bounds), shape=(count, len(known)))
