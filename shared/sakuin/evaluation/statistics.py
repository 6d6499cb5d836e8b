"""Ranking quality query by query, and how far its mean can be trusted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Values = NDArray[np.floating]

DEPTH = 20
CONFIDENCE = 0.95
LEAST_QUERIES = 10
"""With fewer, a bootstrap interval is too narrow to be believed."""
_RESAMPLES = 2_000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure, and its confidence interval."""

    value: float
    low: float
    high: float


def ranked_gains(scores: Values, gains: Values, depth: int) -> Values:
    """Queries × places: the gain of what is listed there, or NaN past the page's end.

    An article whose gain is NaN was not judged, and is passed over. The first wins a tie.
    """
    scores = np.where(np.isnan(gains), -np.inf, scores)
    top = np.argsort(-scores, axis=1, kind="stable")[:, :depth]
    is_listed = np.take_along_axis(scores, top, axis=1) > -np.inf
    return np.where(is_listed, np.take_along_axis(gains, top, axis=1), np.nan)


def ndcg(scores: Values, gains: Values) -> Values:
    """Σ gain / log2(1 + place) over the first `DEPTH` places, as a share of the best order's.

    Every query must have a gain above 0.
    """
    found, best = (ranked_gains(order, gains, DEPTH) for order in (scores, gains))
    discounts = 1 / np.log2(np.arange(found.shape[1]) + 2)
    shares: Values = np.nansum(found * discounts, axis=1) / np.nansum(best * discounts, axis=1)
    return shares


def mean(values: Values) -> Estimate:
    """With its percentile bootstrap interval. Give it differences for a paired comparison."""
    return _estimate(float(values.mean()), values[_resamples(len(values))].mean(axis=1))


def ratio(above: Values, below: Values) -> Estimate | None:
    """Σ above / Σ below, or None if too few queries add anything to the latter."""
    if np.count_nonzero(below) < LEAST_QUERIES:
        return None
    draws = _resamples(len(above))
    tops, bottoms = above[draws].sum(axis=1), below[draws].sum(axis=1)
    return _estimate(float(above.sum() / below.sum()), tops[bottoms > 0] / bottoms[bottoms > 0])


def _resamples(count: int) -> NDArray[np.int32]:
    return np.random.default_rng(0).integers(count, size=(_RESAMPLES, count), dtype=np.int32)


def _estimate(value: float, resampled: Values) -> Estimate:
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(*(round(float(each), 4) + 0.0 for each in (value, low, high)))  # no -0.0
