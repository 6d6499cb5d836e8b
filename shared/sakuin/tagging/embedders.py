"""One space for articles and phrases, as EmbedRank needs. Rows are unit vectors, or zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sakuin.arrays import unit_rows
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.embedding.texts import lead

if TYPE_CHECKING:
    from sakuin.model import Encoded, Model

Vectors = NDArray[np.float64]

_COMMON_TERMS = 200


class WordEmbedder:
    """The model's word vectors, summed by tf-idf."""

    weight: ClassVar[float] = 0.15
    """The share of a phrase's relevance that its cosine to the article deserves."""

    def __init__(self, model: Model) -> None:
        self._analyzer, self._idf, self._words = (
            model.analyzer,
            model.scdv.idf,
            model.scdv.word_vectors,
        )
        self.dimensions: int = self._words.shape[1]
        # Skip-gram vectors share a direction, which makes any two texts look alike. The commonest
        # words have little else.
        self._common = self._words[:_COMMON_TERMS].mean(axis=0, dtype=np.float64)

    def articles(self, encoded: Encoded) -> Vectors:
        return self._sum(encoded.terms)

    def phrases(self, phrases: Sequence[str]) -> Vectors:
        idf, found = self._idf, self._analyzer.segment(phrases)
        shape = len(phrases), len(idf)
        return self._sum(sparse.csr_array((idf[found.tokens], found.tokens, found.offsets), shape))

    def _sum(self, weights: sparse.csr_array) -> Vectors:
        summed = weights @ self._words - np.outer(weights.sum(axis=1), self._common)
        return np.asarray(summed / np.maximum(np.linalg.norm(summed, axis=1, keepdims=True), 1e-12))


@dataclass(frozen=True, slots=True)
class SentenceEmbedder:
    encoder: SentenceEncoder
    is_models_own: bool
    """Then the articles have been through it already."""
    weight: ClassVar[float] = 0.5

    @property
    def dimensions(self) -> int:
        return self.encoder.dimensions

    def articles(self, encoded: Encoded) -> Vectors:
        documents = encoded.documents
        if self.is_models_own:
            return unit_rows(encoded.sentences).astype(np.float64)
        texts = [lead(documents, row) for row in range(len(documents))]
        return self.encoder.embed(texts).astype(np.float64)

    def phrases(self, phrases: Sequence[str]) -> Vectors:
        vectors = np.array([_embed_phrase(self.encoder, phrase) for phrase in phrases], np.float64)
        return vectors.reshape(len(phrases), self.dimensions)


@lru_cache(maxsize=1 << 15)
def _embed_phrase(encoder: SentenceEncoder, phrase: str) -> NDArray[np.float32]:
    return np.asarray(encoder.embed([phrase])[0])


Embedder = WordEmbedder | SentenceEmbedder


def embedder(model: Model, encoder: SentenceEncoder | None) -> Embedder:
    """`encoder`, or else the one that the model was trained with, or else its word vectors."""
    encoder = encoder or model.encoder
    return SentenceEmbedder(encoder, encoder is model.encoder) if encoder else WordEmbedder(model)
