"""The rankers that are compared: Sakuin, and what a team would use without it.

All read the same terms, from text cleaned in the same way, and know the same synonyms. So a
difference between them comes from ranking alone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import (
    Floats,
    Rows,
    Sparse,
    row_of_entries,
    unit_rows,
    unit_sparse_rows,
    with_data,
)
from sakuin.embedding.scdv import Scdv, train_scdv
from sakuin.embedding.terms import count_terms
from sakuin.embedding.words import WordsConfig, train_word_vectors
from sakuin.evaluation.collection import Collection
from sakuin.evaluation.statistics import DEPTH
from sakuin.events import Article
from sakuin.index.indexer import Indexer
from sakuin.model import Model

type Scores = NDArray[np.floating]
"""Queries × articles. The highest is listed first, and -inf is not listed at all."""

_K1, _B = 1.2, 0.75
_ALPHA, _BETA, _GAMMA = 1.0, 0.75, 0.15
_WORDS_READ = 8_000_000
_MOST_EPOCHS = 20
_WHOLE_VECTORS = 1_000  # at once, of 48 kB each


class Method(Protocol):
    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        """For the model's keywords at these positions."""

    def related(self, texts: Collection, articles: Rows) -> Scores:
        """For these rows of `texts`."""


@dataclass(frozen=True)
class Sakuin:
    model: Model

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        return _if_positive(texts.scores[:, keywords].T.toarray())

    def related(self, texts: Collection, articles: Rows) -> Scores:
        """By the path that users call: candidates from hnswlib, then reranking."""
        rows = {article.id: row for row, article in enumerate(texts.articles)}
        scores = np.full((len(articles), len(texts)), -np.inf)
        with Indexer(self.model, top=1, min_score=1) as indexer:
            indexer.add(texts.articles)
            for query, row in enumerate(articles):
                for place, item in enumerate(indexer.related(texts.articles[row], DEPTH)):
                    scores[query, rows[item.id]] = -place
        return scores


@dataclass(frozen=True)
class Bm25:
    """Keyword search. A query is the keyword's words, and the whole keyword as a phrase."""

    names: Sparse

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        lengths = texts.counts.sum(axis=1)
        by_words = self.names[keywords] @ _bm25(texts.counts, lengths).T
        by_phrase = _bm25(texts.mentions[:, keywords], lengths).T
        return _if_positive((by_words + by_phrase).toarray())

    def related(self, texts: Collection, articles: Rows) -> Scores:
        weights = _bm25(texts.counts, texts.counts.sum(axis=1))
        return _if_positive((texts.counts[articles].sqrt() @ weights.T).toarray())


@dataclass(frozen=True)
class TfIdf:
    """Rocchio's feedback for listings, and the plain cosine for related articles.

    A query is α × the keyword + β × the training articles that name it − γ × all of them, each
    scaled to length 1, with negative weights dropped.
    """

    names: Sparse
    idf: Floats
    training: Collection

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        known = self._weigh(self.training.counts)
        named = Sparse(self.training.strengths[:, keywords].T @ known)
        queries = _ALPHA * self._weigh(self.names[keywords])
        queries += _BETA * unit_sparse_rows(named)
        usual = unit_rows(known.sum(axis=0)[None])[0]
        queries = with_data(queries, (queries.data - _GAMMA * usual[queries.indices]).clip(0))
        return _if_positive((queries @ self._weigh(texts.counts).T).toarray())

    def related(self, texts: Collection, articles: Rows) -> Scores:
        vectors = self._weigh(texts.counts)
        return _if_positive((vectors[articles] @ vectors.T).toarray())

    def _weigh(self, counts: Sparse) -> Sparse:
        """(1 + log count) × idf, in rows of length 1."""
        weights = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return unit_sparse_rows(with_data(counts, weights))


@dataclass(frozen=True)
class ScdvCosine:
    """On whole SCDV vectors. A keyword is its own vector plus the centroid of the training
    articles that name it, which beats either alone."""

    scdv: Scdv
    names: Sparse
    training: Collection

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        strengths = self.training.strengths[:, keywords]
        naming = np.flatnonzero(np.diff(strengths.indptr))
        queries = self._embed(self.names[keywords])
        centroids = np.zeros_like(queries)
        for rows in _in_parts(naming):
            centroids += strengths[rows].T @ self._embed(self.training.counts[rows])
        return self._cosines(queries + unit_rows(centroids), texts)

    def related(self, texts: Collection, articles: Rows) -> Scores:
        return self._cosines(self._embed(texts.counts[articles]), texts)

    def _embed(self, counts: Sparse) -> Floats:
        width = self.scdv.clusters.shape[1] * self.scdv.word_vectors.shape[1]
        return unit_rows(replace(self.scdv, kept=np.arange(width)).transform(counts))

    def _cosines(self, queries: Floats, texts: Collection) -> Scores:
        parts = (self._embed(texts.counts[rows]) for rows in _in_parts(np.arange(len(texts))))
        return _if_positive(np.hstack([queries @ part.T for part in parts]))


@dataclass(frozen=True)
class Chance:
    """A random order, which shows what a figure is worth on this data."""

    random: np.random.Generator

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        return self.random.random((len(keywords), len(texts)))

    def related(self, texts: Collection, articles: Rows) -> Scores:
        return self.listings(texts, articles)


def keyword_terms(model: Model) -> Sparse:
    """Keywords × terms: 1 for each word of the keyword and of its synonyms."""
    names = [Article("", "", "、".join((one.keyword, *one.synonyms))) for one in model.keywords]
    counts = count_terms(model.analyzer.read(names), len(model.analyzer.vocabulary))
    return with_data(counts, np.ones_like(counts.data))


def thorough_scdv(model: Model, training: Collection, names: Sparse, seed: int) -> Scdv:
    """Sakuin trains its word vectors briefly, since it leans on them little. The methods that
    have nothing else deserve better ones."""
    read, vocabulary = model.analyzer.read(training.articles), model.analyzer.vocabulary
    config = WordsConfig(epochs=min(math.ceil(_WORDS_READ / len(read.tokens)), _MOST_EPOCHS))
    words = train_word_vectors(read.tokens, read.offsets, vocabulary, config, seed)
    return train_scdv(words, model.scdv.idf, training.counts, names, seed)


def _in_parts(rows: Rows) -> Iterator[Rows]:
    return (rows[at : at + _WHOLE_VECTORS] for at in range(0, len(rows), _WHOLE_VECTORS))


def _bm25(counts: Sparse, lengths: Floats) -> Sparse:
    """As in Lucene, with the statistics of the articles that are searched."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log1p((counts.shape[0] - spread + 0.5) / (spread + 0.5))
    damping = _K1 * (1 - _B + _B * lengths / max(float(lengths.mean()), 1))
    saturated = counts.data / (counts.data + damping[row_of_entries(counts)])
    return with_data(counts, idf[counts.indices] * saturated)


def _if_positive(scores: Scores) -> Scores:
    return np.where(scores > 0, scores, -np.inf)
