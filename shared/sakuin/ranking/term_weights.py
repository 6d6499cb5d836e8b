"""A keyword's profile proper: the terms that give its articles away when it goes unnamed."""

from collections.abc import Iterator, Sequence

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, largest
from sakuin.ridge import solve_ridge

KEPT_TERMS = 500
_FITTED_TERMS = 2000
_PENALTY = 2.0
_STEPS = 6
_WINDOW = 2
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
        chosen = largest(association, _FITTED_TERMS)
        chosen = chosen[association[chosen] > 0]
        scale, by_term = scale[chosen], self._by_term[chosen]
        by_article = by_term.T

        def gram(weights: Floats) -> Floats:
            product: Floats = scale * (by_term @ (by_article @ (scale * weights)))
            return product

        weights = scale * solve_ridge(gram, scale * (by_term @ target), _PENALTY, _STEPS)
        kept = largest(np.abs(weights), KEPT_TERMS)
        return chosen[kept], weights[kept]


def nearness(tokens: Rows, own_terms: Sequence[Rows], vocabulary_size: int) -> Iterator[Floats]:
    """For each keyword, by term: the root of the share of its uses that are next to the keyword."""
    uses = np.bincount(tokens, minlength=vocabulary_size)
    places = np.split(np.argsort(tokens, kind="stable"), np.cumsum(uses))
    steps = np.array([step for step in range(-_WINDOW, _WINDOW + 1) if step])
    damped = (uses + 3).astype(np.float32)
    for own in own_terms:
        here = np.concatenate([places[-1], *(places[term] for term in own)])
        beside = tokens.take(here[:, None] + steps, mode="clip").ravel()
        times = np.bincount(beside, minlength=vocabulary_size).astype(np.float32)
        yield np.sqrt(np.minimum(times / damped, 1))
