"""XGBoost, from a candidate's features to the chance that it is relevant."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sakuin.arrays import Floats

if TYPE_CHECKING:
    import xgboost


@dataclass(frozen=True)
class Reranker:
    trees: bytes
    """In XGBoost's own UBJSON format."""

    @cached_property
    def _booster(self) -> "xgboost.Booster":
        import xgboost

        # A second thread makes prediction many times slower on a busy machine.
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.trees))

    def predict(self, features: Floats) -> Floats:
        if not len(features):
            return np.empty(0, np.float32)
        chances: Floats = self._booster.inplace_predict(features, validate_features=False)
        return chances

    def contributions(self, features: Floats) -> Floats:
        """Rows × features: what each adds to the log-odds."""
        import xgboost

        rows = xgboost.DMatrix(features, nthread=1)
        return self._booster.predict(rows, pred_contribs=True)[:, :-1]


def train_reranker(
    features: Floats, labels: Floats, weights: Floats, monotone: Sequence[int], seed: int
) -> Reranker:
    import xgboost

    parameters = {
        "objective": "binary:logistic",
        "base_score": 0.05,
        "max_depth": 4,
        "eta": 0.15,
        "min_child_weight": 3,
        "monotone_constraints": tuple(monotone),
        "nthread": 1,
        "seed": seed,
    }
    rows = xgboost.QuantileDMatrix(features, labels, weight=weights, nthread=1)
    return Reranker(bytes(xgboost.train(parameters, rows, 60).save_raw("ubj")))
