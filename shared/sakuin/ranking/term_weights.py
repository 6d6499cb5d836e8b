"""A keyword's profile proper: the terms that give its articles away when it goes unnamed."""

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, largest
from sakuin.ridge import solve_ridge

KEPT_TERMS = 500
_FITTED_TERMS = 2000
_TERMS_AN_ARTICLE = 20  # more for a rare keyword would cost time and gain nothing
_PENALTY = 2.0
_STEPS = 6
_BESIDE = np.array([-2, -1, 1, 2])
_NEARNESS_BONUS = 1.5


class TermFitter:
    """Ridge fits of one target at a time, on the same articles × terms."""

    def __init__(self, terms: Sparse) -> None:
        self._terms = terms
        self._by_term = terms.T.tocsr()
        self._means = self._by_term.sum(axis=1) / np.float32(terms.shape[0])
        self._norms = np.sqrt(self._by_term.power(2).sum(axis=1) + np.float32(_PENALTY))

    def fit(self, target: Floats, own: Rows, nearness: Floats | None = None) -> tuple[Rows, Floats]:
        """The terms most tied to the target, for or against and other than `own`, and weights.

        A term with some `nearness` to the keyword is chosen sooner and penalised less.
        """
        about = np.flatnonzero(target)
        if not len(about):
            return about, target[about]
        scale = np.ones_like(self._means) if nearness is None else 1 + _NEARNESS_BONUS * nearness
        covariance = target[about] @ self._terms[about] - target.sum() * self._means
        association = np.abs(covariance) / self._norms * scale
        association[own] = 0
        chosen = largest(association, min(_TERMS_AN_ARTICLE * (len(about) + 5), _FITTED_TERMS))
        chosen = chosen[association[chosen] > 0]
        scale, by_term = scale[chosen], self._by_term[chosen]
        by_article = by_term.T

        def gram(weights: Floats) -> Floats:
            product: Floats = scale * (by_term @ (by_article @ (scale * weights)))
            return product

        weights = scale * solve_ridge(gram, scale * (by_term @ target), _PENALTY, _STEPS)
        kept = largest(np.abs(weights), KEPT_TERMS)
        return chosen[kept], weights[kept]


class Nearness:
    """Which terms stand next to which, in some running text."""

    def __init__(self, tokens: Rows, vocabulary_size: int) -> None:
        uses = np.bincount(tokens, minlength=vocabulary_size)
        self._tokens, self._damped = tokens, (uses + 3).astype(np.float32)
        self._places = np.split(np.argsort(tokens, kind="stable"), np.cumsum(uses))

    def to(self, own: Rows) -> Floats:
        """By term: the root of the share of its uses that are next to one of `own`."""
        here = np.concatenate([self._places[-1], *(self._places[term] for term in own)])
        beside = self._tokens.take(here[:, None] + _BESIDE, mode="clip").ravel()
        times = np.bincount(beside, minlength=len(self._damped)).astype(np.float32)
        shares: Floats = np.minimum(times / self._damped, 1)
        return np.sqrt(shares)
