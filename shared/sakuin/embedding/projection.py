"""The map from text to the space in which articles are near when their readers and subjects are.

A cosine there is something that hnswlib can search by, which XGBoost's score is not.
"""

from dataclasses import dataclass

import numpy as np

from sakuin.arrays import LENGTH, Floats, Sparse, quantise, row_norms
from sakuin.ridge import solve_ridge

DIMENSIONS = 128
_PENALTY = 1.5
_STEPS = 10
_SCDV_COMPONENTS = 200
_SCDV_ENERGY = 5.0
_USUAL_QUANTILE = 0.25
_ENOUGH_TERMS = 3
_WEIGHT_LEVELS = 2047  # × 127 × √1,000 stays below 2²⁴, up to which float32 is exact


@dataclass(frozen=True)
class Projection:
    from_terms: Floats
    """Terms × `DIMENSIONS`."""
    from_scdv: Floats
    """SCDV dimensions × `DIMENSIONS`, in whole numbers, to be multiplied by `scdv_step`."""
    scdv_step: float
    usual_length: float = 1.0
    """What most articles' predictions reach, of those that the map was not fitted on."""

    def transform(self, terms: Sparse, scdv: Floats) -> tuple[Floats, Floats]:
        """Quantised vectors, and how far each can be trusted, from 0 to 1.

        Where a text says little that the model knows, the prediction is short. Its direction is
        then chance, yet as close to some keyword as a real one.
        """
        predicted = self._predict(terms, scdv)
        share = np.minimum(row_norms(predicted)[:, 0] / np.float32(self.usual_length), 1)
        enough = np.minimum(np.diff(terms.indptr) / _ENOUGH_TERMS, 1).astype(np.float32)
        return quantise(predicted), share * share * share * enough

    def measure_usual_length(self, terms: Sparse, scdv: Floats) -> float:
        return float(np.quantile(row_norms(self._predict(terms, scdv)), _USUAL_QUANTILE))

    def _predict(self, terms: Sparse, scdv: Floats) -> Floats:
        step = np.float32(self.scdv_step)
        predicted: Floats = terms @ self.from_terms + (scdv @ self.from_scdv) * step
        return predicted


def train_projection(terms: Sparse, scdv: Floats, goals: Floats) -> Projection:
    """A ridge fit of `goals` (articles × `DIMENSIONS`)."""
    basis = _even_basis(scdv)
    dense = scdv @ basis
    by_term = terms.T.tocsr()

    # The dual form has a row an article, and there are fewer of those than terms.
    def gram(dual: Floats) -> Floats:
        product: Floats = terms @ (by_term @ dual) + dense @ (dense.T @ dual)
        return product

    dual = solve_ridge(gram, goals, _PENALTY, _STEPS)
    from_scdv = basis @ (dense.T @ dual)
    step = float(np.abs(from_scdv).max()) / _WEIGHT_LEVELS or 1.0
    return Projection(by_term @ dual, np.rint(from_scdv / np.float32(step)), step)


def _even_basis(scdv: Floats) -> Floats:
    """SCDV's main directions, scaled to weigh alike. As they are, a few would swamp the terms."""
    energies, directions = np.linalg.eigh(scdv.T @ scdv)
    energies, directions = energies[-_SCDV_COMPONENTS:], directions[:, -_SCDV_COMPONENTS:]
    basis: Floats = directions * np.sqrt(_SCDV_ENERGY / (energies.clip(0) + 10 * LENGTH**2))
    return basis
