"""Row arithmetic whose result for one row never depends on the others in its batch.

A dense product varies in its last bit with the shape of the batch, and a score must not. So
vectors are rounded to small whole numbers, whose products float32 adds up exactly in any order.
Sparse products need no such care: SciPy works through them one row at a time.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

type Floats = NDArray[np.float32]
type Bytes = NDArray[np.int8]
type Rows = NDArray[np.integer]
Sparse: TypeAlias = sparse.csr_array  # noqa: UP040 (it is also called)

LENGTH = 127
"""The length of a quantised vector."""


def row_norms(matrix: Floats) -> Floats:
    """Each row's length, or 1 for a row of zeros, as a column to divide by."""
    norms: Floats = np.sqrt(np.square(np.ascontiguousarray(matrix)).sum(axis=1, keepdims=True))
    norms[norms == 0] = 1
    return norms


def unit_rows(matrix: Floats) -> Floats:
    return matrix / row_norms(matrix)


def quantise(matrix: Floats) -> Floats:
    """Rows of whole numbers and of about `LENGTH`, pointing the same way. Zero stays zero."""
    return np.rint(matrix * (LENGTH / row_norms(matrix))).astype(np.float32, copy=False)


def cosines(left: Floats, right: Floats) -> Floats:
    """Between every quantised row on the left and every one on the right."""
    products: Floats = left @ right.T
    products *= np.float32(LENGTH**-2)
    return products


def paired_cosines(left: Bytes | Floats, right: Bytes | Floats) -> Floats:
    """Between the quantised rows at the same position."""
    products = np.vecdot(left.astype(np.float32, copy=False), right, dtype=np.float32)
    return np.asarray(products * np.float32(LENGTH**-2))


def saturate(amounts: Floats | Rows, half: float) -> Floats:
    """From 0 towards 1, and ½ at `half`."""
    return (amounts / (amounts + half)).astype(np.float32, copy=False)


def row_of_entries(matrix: Sparse) -> Rows:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_data(matrix: Sparse, data: NDArray[np.generic]) -> Sparse:
    """The same entries with other values."""
    return Sparse((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_sparse_rows(matrix: Sparse, data: Floats | None = None) -> Sparse:
    """`data` stands in for the matrix's own values."""
    rows, data = row_of_entries(matrix), matrix.data if data is None else data
    norms = np.sqrt(np.bincount(rows, np.square(data), matrix.shape[0]))
    return with_data(matrix, (data / norms[rows]).astype(np.float32))


def distinct[T: np.integer](numbers: NDArray[T]) -> NDArray[T]:
    """In order. Unless asked to count them, NumPy hashes, which takes up to 50 times as long."""
    found: NDArray[T] = np.unique(numbers, return_counts=True)[0]
    return found


def largest(values: NDArray[np.floating], count: int) -> Rows:
    """The positions of the `count` largest values, in order of position. The first wins a tie."""
    if len(values) <= count:
        return np.arange(len(values))
    if not count:
        return np.arange(0)
    bar = np.partition(values, -count)[-count]
    kept = values > bar
    kept[np.flatnonzero(values == bar)[: count - np.count_nonzero(kept)]] = True
    return np.flatnonzero(kept)


def from_rows(columns: Sequence[Rows], values: Sequence[Floats], width: int) -> Sparse:
    """A sparse matrix from each row's columns and values."""
    bounds = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    data = np.concatenate([np.empty(0, np.float32), *values], dtype=np.float32)
    indices = np.concatenate([np.empty(0, np.int32), *columns], dtype=np.int32)
    return Sparse((data, indices, bounds), shape=(len(columns), width))


def dense_row(matrix: Sparse, number: int) -> Floats:
    entries = slice(*matrix.indptr[number : number + 2])
    row = np.zeros(matrix.shape[1], np.float32)
    row[matrix.indices[entries]] = matrix.data[entries]
    return row
