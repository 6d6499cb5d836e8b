"""A model's word vectors, looked up by words as people write them."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, Rows, largest, unit_rows
from sakuin.errors import DataError
from sakuin.events import Article
from sakuin.text import Analyzer

_MOST_UNKNOWN = 0.1  # of a phrase, or "xyzzy therapy" would pass for "therapy"


@dataclass(frozen=True, slots=True)
class Neighbour:
    word: str
    similarity: float


class WordSpace:
    """Made from `model.analyzer` and `model.scdv.word_vectors`, whose rows have length 1."""

    def __init__(self, analyzer: Analyzer, vectors: Floats) -> None:
        self._analyzer, self.vectors = analyzer, vectors

    def terms(self, phrase: str) -> Rows:
        """Empty unless the vocabulary covers the phrase."""
        read = self._analyzer.read([Article("", phrase)])
        return read.tokens if read.unknown_share() < _MOST_UNKNOWN else read.tokens[:0]

    def embed(self, phrases: Sequence[str]) -> Floats:
        """For each phrase the direction of its terms' sum, or zeros if it has none."""
        sums = [self.vectors[self.terms(phrase)].sum(axis=0) for phrase in phrases]
        return unit_rows(np.array(sums, np.float32).reshape(len(phrases), self.vectors.shape[1]))

    def nearest(
        self, plus: Sequence[str], minus: Sequence[str] = (), limit: int = 10
    ) -> list[Neighbour]:
        """By cosine to the sum of `plus` less that of `minus`. The given words are left out."""
        signs = np.array([1] * len(plus) + [-1] * len(minus), np.float32)
        given = [*plus, *minus]
        terms = np.concatenate([self._known_terms(phrase) for phrase in given])
        similarities = self.vectors @ unit_rows(signs[None] @ self.embed(given))[0]
        similarities[terms] = -np.inf
        return [
            Neighbour(self._analyzer.labels[term], round(float(similarities[term]), 4))
            for term in best_first(similarities, limit)
            if similarities[term] > -np.inf
        ]

    def analogy(self, a: str, b: str, c: str, limit: int = 10) -> list[Neighbour]:
        """`a` is to `b` as `c` is to what?"""
        return self.nearest([b, c], [a], limit)

    def _known_terms(self, phrase: str) -> Rows:
        if len(terms := self.terms(phrase)):
            return terms
        near = get_close_matches(phrase.lower(), self._analyzer.labels, 1)
        raise DataError(
            f"The model has no vector for {phrase!r}. It knows the content words that two or more "
            f"training articles use.{''.join(f' Did you mean {word!r}?' for word in near)}"
        )


def best_first(scores: NDArray[np.floating], limit: int) -> Rows:
    best = largest(scores, limit)
    ordered: Rows = best[np.argsort(-scores[best], kind="stable")]
    return ordered
