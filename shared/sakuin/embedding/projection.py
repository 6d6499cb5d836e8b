"""The map from text to the space in which articles are near when their readers and subjects are.

A cosine there is something that hnswlib can search by, which XGBoost's score is not.
"""

from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Floats, Sparse, quantise, unit_rows
from sakuin.ridge import solve_ridge

DIMENSIONS = 128
_PENALTY = 1.0
_STEPS = 10
_SCDV_WEIGHT = 0.5
_WEIGHT_LEVELS = 2047  # × 127 × √1,000 stays below 2²⁴, up to which float32 is exact


@dataclass(frozen=True)
class Embedded:
    """A batch of texts in each of the model's forms."""

    counts: Sparse
    terms: Sparse
    """Tf-idf, in rows of length 1."""
    scdv: Floats
    """Quantised."""
    vectors: Floats
    """The projection, quantised. All zero for a text with no known word."""


@dataclass(frozen=True)
class Projection:
    from_terms: Floats
    """Terms × `DIMENSIONS`."""
    from_scdv: Floats
    """SCDV dimensions × `DIMENSIONS`, in whole numbers, to be multiplied by `scdv_step`."""
    scdv_step: float

    def transform(self, terms: Sparse, scdv: Floats) -> Floats:
        step = np.float32(self.scdv_step)
        return quantise(terms @ self.from_terms + (scdv @ self.from_scdv) * step)


def train_projection(terms: Sparse, scdv: Floats, goals: Floats) -> Projection:
    """A ridge fit of `goals` (articles × `DIMENSIONS`). An all-zero goal teaches nothing."""
    known = np.flatnonzero(goals.any(axis=1))
    terms, goals = terms[known], goals[known]
    dense = unit_rows(scdv[known]) * np.float32(_SCDV_WEIGHT)
    by_term = terms.T.tocsr()

    # The dual form has a row an article, and there are fewer of those than terms.
    def gram(dual: Floats) -> Floats:
        product: Floats = terms @ (by_term @ dual) + dense @ (dense.T @ dual)
        return product

    centred = goals - goals.sum(axis=0) / np.float32(max(len(goals), 1))
    dual = solve_ridge(gram, centred, _PENALTY, _STEPS)
    from_scdv = dense.T @ dual * np.float32(_SCDV_WEIGHT / 127)
    step = float(np.abs(from_scdv).max()) / _WEIGHT_LEVELS or 1.0
    return Projection(by_term @ dual, np.rint(from_scdv / np.float32(step)), step)
