"""What the model knows of each keyword, learned from the articles that are about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy import sparse

from sakuin.arrays import Bytes, Floats, Rows, Sparse, largest, quantise
from sakuin.embedding.terms import TITLE_WEIGHT, weigh_terms
from sakuin.ranking.naming import Naming
from sakuin.ridge import solve_ridge

PROFILE_TERMS = 300
_PENALTY = 1.0
_STEPS = 8


@dataclass(frozen=True)
class Profiles:
    """A row for each keyword. All of it is zero for one that no training article is about."""

    weights: Sparse
    """Keywords × terms. The product with an article's terms predicts the target."""
    vectors: Bytes
    """The centroid of the keyword's articles in the projection."""
    scdv: Bytes
    """Their centroid in SCDV."""
    support: Floats
    """The sum of the target: about how many articles taught the keyword."""
    spread: Floats
    """The root mean square of the profile's prediction over the sample."""

    def __len__(self) -> int:
        return len(self.support)

    def __getitem__(self, rows: Rows) -> "Profiles":
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def stack(cls, parts: Sequence["Profiles"]) -> "Profiles":
        dense = (np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)[1:])
        return cls(sparse.vstack([part.weights for part in parts], format="csr"), *dense)

    @cached_property
    def by_term(self) -> Sparse:
        return self.weights.T.tocsr()

    @cached_property
    def float_vectors(self) -> Floats:
        return self.vectors.astype(np.float32)


@dataclass(frozen=True)
class Sample:
    """Training articles as bags of terms, without ids or text, to fit keywords on."""

    counts: Sparse
    idf: Floats
    vectors: Bytes
    scdv: Bytes

    def fit(self, targets: Iterable[Floats], namings: Sequence[Naming]) -> Profiles:
        """Each target holds one keyword's relevance, from 0 to 1, for every article."""
        weights = [np.empty(0, np.float32)] * len(namings)
        terms: list[Rows] = [np.empty(0, np.int32)] * len(namings)
        vectors = np.zeros((len(namings), self.vectors.shape[1]), np.float32)
        scdv = np.zeros((len(namings), self.scdv.shape[1]), np.float32)
        support, spread = np.zeros((2, len(namings)), np.float32)
        for row, (target, naming) in enumerate(zip(targets, namings, strict=True)):
            about = np.flatnonzero(target)
            if len(about):
                terms[row], weights[row], spread[row] = self._fit_terms(target, about, naming)
                support[row] = target.sum()
                best = about[largest(target[about], 200)]
                shares = np.square(target[best])[:, None]
                vectors[row] = (shares * self.vectors[best]).sum(axis=0)
                scdv[row] = (shares * self.scdv[best]).sum(axis=0) - shares.sum() * self._usual_scdv
        bounds = np.cumsum([0, *map(len, terms)], dtype=np.int32)
        entries = (
            np.concatenate([np.empty(0, one), *parts], dtype=one)
            for one, parts in ((np.float32, weights), (np.int32, terms))
        )
        matrix = Sparse((*entries, bounds), shape=(len(namings), self.counts.shape[1]))
        return Profiles(
            matrix,
            quantise(vectors).astype(np.int8),
            quantise(scdv).astype(np.int8),
            support,
            spread,
        )

    def mention_strength(self, naming: Naming) -> Floats:
        """A target for a keyword that training never saw, judged by terms for want of the text."""
        times = self._counts_by_term[naming.containing].sum(axis=0)
        for phrase in naming.phrases:
            times = np.maximum(times, self._counts_by_term[phrase].toarray().min(axis=0))
        strength: Floats = np.minimum(times / TITLE_WEIGHT, 1).astype(np.float32)
        return strength

    def _fit_terms(self, target: Floats, about: Rows, naming: Naming) -> tuple[Rows, Floats, float]:
        """A ridge fit of the target on the terms that go with it most, other than its own."""
        total = target.sum()
        association = (target[about] @ self._terms[about] - total * self._means) / self._norms
        association[naming.terms] = 0
        chosen = np.flatnonzero(association > 0)
        chosen = chosen[largest(association[chosen], PROFILE_TERMS)]
        by_term = self._by_term[chosen]
        by_article = by_term.T
        weights = solve_ridge(
            lambda w: by_term @ (by_article @ w), by_term @ target, _PENALTY, _STEPS
        )
        return chosen, weights, float(np.sqrt(np.square(by_article @ weights).mean()))

    @cached_property
    def _terms(self) -> Sparse:
        return weigh_terms(self.counts, self.idf)

    @cached_property
    def _by_term(self) -> Sparse:
        return self._terms.T.tocsr()

    @cached_property
    def _counts_by_term(self) -> Sparse:
        return self.counts.T.tocsr()

    @cached_property
    def _means(self) -> Floats:
        means: Floats = self._by_term.sum(axis=1) / np.float32(self.counts.shape[0])
        return means

    @cached_property
    def _norms(self) -> Floats:
        norms: Floats = np.sqrt(self._by_term.power(2).sum(axis=1) + np.float32(_PENALTY))
        return norms

    @cached_property
    def _usual_scdv(self) -> Floats:
        usual: Floats = self.scdv.mean(axis=0, dtype=np.float32)
        return usual
