"""XGBoost, with its margins calibrated to scores from 0 to 1."""

import importlib
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, Rows

if TYPE_CHECKING:
    import xgboost

Loss = Literal["rank:ndcg", "rank:pairwise", "binary:logistic"]

_TREES = 30
_BINS = 128
_PARAMETERS = {
    "max_depth": 4,
    "eta": 0.15,
    "max_bin": _BINS,
    "nthread": 1,  # a second thread is many times slower on a busy machine
}
_RANKING = {"lambdarank_pair_method": "mean", "ndcg_exp_gain": False, "min_child_weight": 0.1}
_LOGISTIC_ROWS = 30_000


@dataclass(frozen=True)
class Examples:
    """Rows to learn from, each a candidate for some query: a keyword, or another article."""

    names: tuple[str, ...]
    features: Floats
    labels: Floats
    """What the rows are ranked by."""
    relevance: Floats
    """What their scores are calibrated to."""
    closeness: Floats
    """What the first stage made of the row."""
    queries: Rows
    sizes: Floats
    """How many articles the row's query has going for it."""


@dataclass(frozen=True)
class Reranker:
    features: tuple[str, ...]
    blend: Floats
    """A linear blend of the features, which the trees correct. It is smooth where they step."""
    trees: bytes
    """In XGBoost's own UBJSON format."""
    calibration: NDArray[np.float64]
    """a, b and c in score = σ(a·margin + b·log(1 + size) + c).

    The margin itself is skewed by sampling, and a ranking loss leaves its level open.
    """

    def predict(self, features: Floats, sizes: Floats) -> NDArray[np.float64]:
        slope, by_size, offset = self.calibration
        logits = slope * self.margins(features) + by_size * np.log1p(sizes, dtype=float) + offset
        scores: NDArray[np.float64] = 1 / (1 + np.exp(-logits))
        return scores

    def margins(self, features: Floats) -> Floats:
        if not len(features):
            return np.empty(0, np.float32)
        margins: Floats = self._booster.inplace_predict(
            features, predict_type="margin", validate_features=False
        )
        return margins + _blended(features, self.blend)

    def contributions(self, features: Floats) -> NDArray[np.float64]:
        """Rows × features: what each adds to the log-odds."""
        import xgboost

        parts = self._booster.predict(xgboost.DMatrix(features, nthread=1), pred_contribs=True)
        scaled: NDArray[np.float64] = (parts[:, :-1] + features * self.blend) * self.calibration[0]
        return scaled

    @cached_property
    def _booster(self) -> xgboost.Booster:
        import xgboost

        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.trees))


def load_xgboost_alone() -> None:
    """Import XGBoost without scikit-learn, which takes a second and serves only training.

    For processes of Sakuin's own: it leaves XGBoost's scikit-learn interface unusable.
    """
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("xgboost")
        finally:
            del sys.modules["sklearn"]


def train_reranker(
    examples: Examples, rows: Rows, free: Collection[str], loss: Loss, seed: int
) -> Reranker:
    """Trees from `rows`, and the calibration from all the examples, which no sampling has skewed.

    More of a feature never lowers the score, unless it is among the `free`.
    """
    import xgboost

    some = slice(None, None, -(-len(examples.labels) // _LOGISTIC_ROWS))
    features, labels, sizes = examples.features[some], examples.labels[some], examples.sizes[some]
    least = [None if name in free else 0.0 for name in examples.names]
    *weights, offset = _fit_logistic(features, labels, least)
    blend = np.array(weights, np.float32)

    rows = rows[np.argsort(examples.queries[rows], kind="stable")]
    parameters = {
        **_PARAMETERS,
        **(_RANKING if loss.startswith("rank") else {}),
        "base_score": 0.5,
        "objective": loss,
        "monotone_constraints": tuple(int(name not in free) for name in examples.names),
        "seed": seed,
    }
    matrix = xgboost.QuantileDMatrix(
        examples.features[rows],
        examples.labels[rows],
        base_margin=_blended(examples.features[rows], blend) + offset,
        qid=examples.queries[rows],
        max_bin=_BINS,
        nthread=1,
    )
    trees = bytes(xgboost.train(parameters, matrix, _TREES).save_raw("ubj"))
    margins = Reranker(examples.names, blend, trees, np.zeros(3)).margins(features)
    calibration = _fit_logistic(
        np.column_stack([margins, np.log1p(sizes)]), examples.relevance[some], [0.1, None]
    )
    return Reranker(examples.names, blend, trees, calibration)


def _blended(features: Floats, blend: Floats) -> Floats:
    """Summed a row at a time, not by BLAS, so that the batch cannot change the last bit."""
    sums: Floats = (features * blend).sum(axis=1)
    return sums


def _fit_logistic(
    columns: Floats, labels: Floats, least: list[float | None]
) -> NDArray[np.float64]:
    """Weights no lower than `least`, then the offset. The labels may lie between 0 and 1."""
    from scipy.optimize import minimize
    from scipy.special import expit

    inputs = np.column_stack([columns, np.ones(len(labels))])

    def cost(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = inputs @ weights
        loss = (np.logaddexp(0, logits) - labels * logits).sum() + weights @ weights / 2
        return loss, inputs.T @ (expit(logits) - labels) + weights

    bounds = [(bound, None) for bound in (*least, None)]
    return np.asarray(minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x)
