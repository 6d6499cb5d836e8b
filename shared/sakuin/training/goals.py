"""The vectors that the projection learns to predict from text."""

from typing import Any

import numpy as np
from scipy import sparse

from sakuin.arrays import Floats, Sparse, unit_rows, unit_sparse_rows
from sakuin.clicks.space import ReaderSpace
from sakuin.embedding.projection import DIMENSIONS

_TERMS_WEIGHT = 0.25
_READERS_PER_DIMENSION = 10


def build_goals(
    targets: Sparse, terms: Sparse, reads: Sparse, space: ReaderSpace[Any], seed: int
) -> Floats:
    """Articles × `DIMENSIONS`: the reader space beside an SVD of the targets.

    The terms take a small part in the SVD, to place the articles that no keyword is about.
    """
    from sklearn.utils.extmath import randomized_svd

    for_readers = min(DIMENSIONS // 2, reads.shape[0] // _READERS_PER_DIMENSION)
    subjects = sparse.hstack([unit_sparse_rows(targets), terms * _TERMS_WEIGHT], format="csr")
    left, sizes, _ = randomized_svd(subjects, DIMENSIONS - for_readers, n_iter=2, random_state=seed)
    goals = np.zeros((targets.shape[0], DIMENSIONS), np.float32)
    goals[:, : len(sizes)] = unit_rows(left * sizes)
    if for_readers:
        goals[:, -for_readers:] = space.embed(reads, for_readers, seed)
    return _whiten(goals)


def _whiten(goals: Floats) -> Floats:
    """Even out the directions, so that a keyword's centroid points at what sets it apart."""
    centred = goals - goals.mean(axis=0)
    energies, directions = np.linalg.eigh(centred.T @ centred)
    return unit_rows(centred @ directions / np.sqrt(energies.clip(0) + energies.mean() / 4))
