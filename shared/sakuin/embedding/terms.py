"""Articles as weighted bags of terms."""

import numpy as np

from sakuin.arrays import Floats, Sparse, saturate, unit_sparse_rows
from sakuin.text import Documents

TITLE_WEIGHT = 3
"""A word in the title counts as this many in the body."""


def count_terms(documents: Documents, vocabulary_size: int) -> Sparse:
    """Articles × terms."""
    starts, ends = documents.offsets[:-1], documents.offsets[1:]
    # One sort of (article, term, is in title) counts them all.
    runs = np.column_stack([documents.title_lengths, ends - starts - documents.title_lengths])
    bases = 2 * vocabulary_size * np.arange(len(documents))[:, None] + [1, 0]
    fits = 2 * vocabulary_size * len(documents) < 2**31
    keys = np.repeat(bases.ravel().astype(np.int32 if fits else np.int64), runs.ravel())
    keys += 2 * documents.tokens
    keys.sort()
    cells = keys >> 1
    firsts = np.flatnonzero(np.diff(cells, prepend=-1))
    counts = np.add.reduceat(1 + (TITLE_WEIGHT - 1) * (keys & 1), firsts).astype(np.float32)
    terms = (cells[firsts] % vocabulary_size).astype(np.int32)
    bounds = firsts.searchsorted(documents.offsets).astype(np.int32)
    return Sparse((counts, terms, bounds), shape=(len(documents), vocabulary_size))


def inverse_frequencies(counts: Sparse) -> Floats:
    """log((1 + articles) / (1 + articles with the term)) + 1"""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    idf: Floats = (np.log((1 + counts.shape[0]) / (1 + spread)) + 1).astype(np.float32)
    return idf


def weigh_terms(counts: Sparse, idf: Floats) -> Sparse:
    """√(count / (count + 4)) × idf, in rows of length 1.

    Repeats count for less and less. Unlike a log, a root is the same on every machine.
    """
    return unit_sparse_rows(counts, np.sqrt(saturate(counts.data, 4)) * idf[counts.indices])
