"""Training articles without their ids, text or word order: what keywords are fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np

from sakuin.arrays import (
    Bytes,
    Floats,
    Sparse,
    dense_row,
    distinct,
    from_rows,
    largest,
    quantise,
    row_of_entries,
    unit_rows,
    with_data,
)
from sakuin.embedding.terms import weigh_terms
from sakuin.ranking.landmarks import shares_of
from sakuin.ranking.naming import Naming, root_matrix
from sakuin.ranking.profiles import Profiles
from sakuin.ranking.targets import strength_of
from sakuin.ranking.term_weights import TermFitter

_COMPANIONS = 10
_KEYWORDS_AT_ONCE = 512


@dataclass(frozen=True)
class Sample:
    """A row an article, as in `Texts`. The vectors are those that the projection aims at."""

    counts: Sparse
    idf: Floats
    landmarks: Floats
    named: Sparse
    vectors: Bytes
    scdv: Bytes
    sentences: Bytes

    def fit(self, namings: Sequence[Naming], sentences: Floats) -> Profiles:
        """For keywords that training never saw, whose mentions must be judged by terms alone."""
        about, strengths, terms, weights = [], [], [], []
        for naming in namings:
            target = self._mention_strength(naming)
            about.append(np.flatnonzero(target))
            strengths.append(target[about[-1]])
            chosen, fitted = self._fitter.fit(target, naming.terms)
            terms.append(chosen)
            weights.append(fitted)
        articles, width = self.counts.shape
        targets = from_rows(about, strengths, articles)
        return self.describe(targets, from_rows(terms, weights, width), namings, sentences)

    def describe(
        self, targets: Sparse, weights: Sparse, namings: Sequence[Naming], sentences: Floats
    ) -> Profiles:
        """`targets` is keywords × articles, and `sentences` the encoder's view of the keywords."""
        parts = []
        for start in range(0, max(len(namings), 1), _KEYWORDS_AT_ONCE):
            part = slice(start, start + _KEYWORDS_AT_ONCE)
            parts.append(
                self._describe(targets[part], weights[part], namings[part], sentences[part])
            )
        return Profiles.stack(parts)

    def _describe(
        self, targets: Sparse, weights: Sparse, namings: Sequence[Naming], sentences: Floats
    ) -> Profiles:
        articles, width = self.counts.shape
        shares = with_data(targets, np.square(targets.data))
        used = distinct(shares.indices)

        def centroids(forms: Bytes, usual: Floats) -> Floats:
            return unit_rows(shares[:, used] @ (forms[used] - usual))

        vectors, scdv, centres = map(
            centroids, (self.vectors, self.scdv, self.sentences), self._usual, strict=True
        )
        predictions = weights @ self._by_term
        squares = np.bincount(row_of_entries(predictions), predictions.data**2, len(namings))
        return Profiles(
            weights=weights,
            roots=root_matrix(namings, width),
            vectors=quantise(vectors).astype(np.int8),
            scdv=quantise(scdv).astype(np.int8),
            sentences=quantise(centres + unit_rows(sentences)).astype(np.int8),
            regions=targets @ self._around_landmarks,
            companions=self._companions(shares),
            support=targets @ np.ones(articles, np.float32),
            spread=np.sqrt(squares / articles).astype(np.float32).clip(1e-3),
        )

    def _companions(self, shares: Sparse) -> Sparse:
        together = shares @ self.named
        bounds = zip(together.indptr[:-1], together.indptr[1:], strict=True)
        best = [together.indices[a:b][largest(together.data[a:b], _COMPANIONS)] for a, b in bounds]
        return from_rows(best, [np.ones(len(one), np.float32) for one in best], self.named.shape[1])

    def _mention_strength(self, naming: Naming) -> Floats:
        uses = partial(dense_row, self._counts_by_term)
        times = sum(map(uses, naming.containing), np.zeros(self.counts.shape[0], np.float32))
        for phrase in naming.phrases:
            times = np.maximum(times, reduce(np.minimum, map(uses, phrase)))
        return strength_of(times)

    @cached_property
    def _around_landmarks(self) -> Floats:
        """Articles × landmarks: weights for a mean, drawn towards 0 where articles are few."""
        shares = shares_of(self.vectors.astype(np.float32), self.landmarks)
        weights: Floats = shares / (shares.sum(axis=0) + 1)
        return weights

    @cached_property
    def _fitter(self) -> TermFitter:
        return TermFitter(self._by_term.T.tocsr())

    @cached_property
    def _by_term(self) -> Sparse:
        return weigh_terms(self.counts, self.idf).T.tocsr()

    @cached_property
    def _counts_by_term(self) -> Sparse:
        return self.counts.T.tocsr()

    @cached_property
    def _usual(self) -> list[Floats]:
        forms = (self.vectors, self.scdv, self.sentences)
        return [form.mean(axis=0, dtype=np.float64).astype(np.float32) for form in forms]
