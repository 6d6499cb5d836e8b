"""A linear map from a text to where readers and keywords would place it.

A cosine there is something that hnswlib can search by, which XGBoost's score is not.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from sakuin.arrays import LENGTH, Floats, Sparse, quantise, row_norms
from sakuin.ridge import solve_ridge

DIMENSIONS = 128
_PENALTY = 3.0
_STEPS = 10
_FRAGMENTS_WEIGHT = 1.5
_APPEAL_SCALE = DIMENSIONS**-0.5  # as large as one dimension of a goal
_SCDV_COMPONENTS = 200
_SCDV_ENERGY = 5.0
_USUAL_QUANTILE = 0.25
_ENOUGH_TERMS = 4  # a shorter text is scaled to the same length, and so looks surer than it is
_WEIGHT_LEVELS = 2047  # × 127 × √1,000 stays below 2²⁴, up to which float32 counts exactly


class Wording(NamedTuple):
    """What the projection reads of some texts."""

    terms: Sparse
    fragments: Sparse
    scdv: Floats


class Placing(NamedTuple):
    """What it makes of them. `Texts` describes the fields."""

    vectors: Floats
    certainty: Floats
    appeal: Floats


@dataclass(frozen=True)
class Projection:
    """Each matrix has a column for each of the `DIMENSIONS`, and a last one for the appeal."""

    from_terms: Floats
    from_fragments: Floats
    from_scdv: Floats
    """In whole numbers, to be multiplied by `scdv_step`."""
    scdv_step: float
    usual_length: float = 1.0
    """What most articles' predictions reach, of those that the map was not fitted on."""

    def transform(self, wording: Wording) -> Placing:
        """Where a text says little that the model knows, the prediction is short.

        Its direction is then chance, yet as close to some keyword as a real one, so its certainty
        is low. Fragments add none, or a stock title on an unknown subject would look sure.
        """
        predicted = self._from_words(wording)
        share = np.minimum(_lengths(predicted) / np.float32(self.usual_length), 1)
        enough = np.minimum(np.diff(wording.terms.indptr) / _ENOUGH_TERMS, 1).astype(np.float32)
        predicted += wording.fragments @ self.from_fragments
        appeal = predicted[:, -1] / np.float32(_APPEAL_SCALE)
        return Placing(quantise(predicted[:, :-1]), share * share * share * enough, appeal)

    def measure_usual_length(self, wording: Wording) -> float:
        return float(np.quantile(_lengths(self._from_words(wording)), _USUAL_QUANTILE))

    def _from_words(self, wording: Wording) -> Floats:
        predicted: Floats = wording.terms @ self.from_terms
        predicted += (wording.scdv @ self.from_scdv) * np.float32(self.scdv_step)
        return predicted


def _lengths(predicted: Floats) -> Floats:
    return row_norms(predicted[:, :-1])[:, 0]


def train_projection(wording: Wording, goals: Floats, appeal: Floats) -> Projection:
    """A ridge fit of `goals` (articles × `DIMENSIONS`, in rows of length 1) and of the appeal."""
    terms, fragments, scdv = wording
    basis = _even_basis(scdv)
    dense = scdv @ basis
    words = sparse.hstack([terms, fragments * np.float32(_FRAGMENTS_WEIGHT)], format="csr")
    by_word = words.T.tocsr()

    # The dual form has a row an article, and there are fewer of those than terms.
    def gram(dual: Floats) -> Floats:
        product: Floats = words @ (by_word @ dual) + dense @ (dense.T @ dual)
        return product

    wanted = np.column_stack([goals, appeal * np.float32(_APPEAL_SCALE)])
    dual = solve_ridge(gram, wanted, _PENALTY, _STEPS)
    from_scdv = basis @ (dense.T @ dual)
    step = float(np.abs(from_scdv).max()) / _WEIGHT_LEVELS or 1.0
    from_terms, from_fragments = np.split(by_word @ dual, [terms.shape[1]])
    from_fragments *= np.float32(_FRAGMENTS_WEIGHT)
    return Projection(from_terms, from_fragments, np.rint(from_scdv / np.float32(step)), step)


def _even_basis(scdv: Floats) -> Floats:
    """SCDV's main directions, scaled to weigh alike. As they are, a few would swamp the terms."""
    energies, directions = np.linalg.eigh(scdv.T @ scdv)
    energies, directions = energies[-_SCDV_COMPONENTS:], directions[:, -_SCDV_COMPONENTS:]
    basis: Floats = directions * np.sqrt(_SCDV_ENERGY / (energies.clip(0) + 10 * LENGTH**2))
    return basis
