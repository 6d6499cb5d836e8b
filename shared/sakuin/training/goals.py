"""The vectors that the projection learns to predict from text."""

from typing import Any

import numpy as np
from scipy import sparse

from sakuin.arrays import Floats, Sparse, unit_rows, unit_sparse_rows
from sakuin.clicks.space import ReaderSpace
from sakuin.embedding.projection import DIMENSIONS

_TERMS_WEIGHT = 0.25
_READERS_WEIGHT = 0.7
_READERS_PER_DIMENSION = 10
_DAMPING, _JOINT_DAMPING = 0.25, 3.0  # in mean energies: how little a weak direction is raised


def build_goals(
    targets: Sparse, terms: Sparse, reads: Sparse, space: ReaderSpace[Any], seed: int
) -> Floats:
    """Articles × `DIMENSIONS`: an SVD of the targets, joined with the reader space.

    The terms take a small part in the SVD, to place the articles that no keyword is about.
    """
    from sklearn.utils.extmath import randomized_svd

    for_readers = min(DIMENSIONS // 2, reads.shape[0] // _READERS_PER_DIMENSION)
    subjects = sparse.hstack([unit_sparse_rows(targets), terms * _TERMS_WEIGHT], format="csr")
    left, sizes, _ = randomized_svd(subjects, DIMENSIONS, n_iter=2, random_state=seed)
    goals = np.zeros((targets.shape[0], DIMENSIONS), np.float32)
    goals[:, : len(sizes)] = unit_rows(left * sizes)
    goals = _whiten(goals, _DAMPING)
    if not for_readers:
        return goals
    readers = space.embed(reads, for_readers, seed) * np.float32(_READERS_WEIGHT)
    return _whiten(np.hstack([goals, readers]), _JOINT_DAMPING)


def _whiten(goals: Floats, damping: float) -> Floats:
    """Even out the directions, so that a keyword's centroid points at what sets it apart."""
    centred = goals - goals.mean(axis=0)
    energies, directions = np.linalg.eigh(centred.T @ centred)
    energies, directions = energies[-DIMENSIONS:].clip(0), directions[:, -DIMENSIONS:]
    return unit_rows(centred @ directions / np.sqrt(energies + energies.mean() * damping))
