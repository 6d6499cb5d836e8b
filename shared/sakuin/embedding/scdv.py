"""Sparse composite document vectors (Mekala et al., 2017), cut down to what keywords use.

A word is idf × the concatenation over clusters of P(cluster | word) × its vector. A text is the
sum of its words, normalised, with the small values zeroed.
"""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from sakuin.arrays import Floats, Rows, Sparse, largest, row_norms, row_of_entries, unit_rows

CLUSTERS = 60
KEPT_DIMENSIONS = 1000
SPARSITY = 0.04
_LEAST_POSTERIOR = 0.01
_WORDS_PER_CLUSTER = 20
_CLUSTERED_WORDS = 10_000  # the most widespread, whose vectors are the best trained
_THRESHOLD_TEXTS = 1000
_ROWS_AT_ONCE = 64  # a full vector takes 48 kB; this many stay in the processor's cache


@dataclass(frozen=True)
class Scdv:
    word_vectors: Floats
    """Terms × dimensions."""
    idf: Floats
    clusters: Sparse
    """Terms × clusters: P(cluster | term), which is nearly one-hot."""
    kept: Rows
    """Which of the clusters × dimensions values make up the vector."""
    threshold: float

    def transform(self, counts: Sparse) -> Floats:
        """Texts × kept dimensions, from texts × terms."""
        reduced = np.empty((counts.shape[0], len(self.kept)), np.float32)
        grouped, width = self._by_cluster(counts), self.clusters.shape[1]
        for start in range(0, len(reduced), _ROWS_AT_ONCE):
            rows = reduced[start : start + _ROWS_AT_ONCE]
            is_all = len(rows) == len(reduced)
            part = grouped if is_all else grouped[start * width : (start + len(rows)) * width]
            full = (part @ self.word_vectors).reshape(len(rows), -1)
            np.divide(full.take(self.kept, axis=1), row_norms(full), out=rows)
        reduced *= np.abs(reduced) >= np.float32(self.threshold)
        return reduced

    def _by_cluster(self, counts: Sparse) -> Sparse:
        """(Texts × clusters) × terms: count × idf × P(cluster | term).

        Its product with the word vectors is the plain formula, without the table of every term
        by every dimension.
        """
        memberships = self.clusters[counts.indices]
        entry, width = row_of_entries(memberships), self.clusters.shape[1]
        terms = counts.indices[entry]
        weights = counts.data[entry] * self.idf[terms] * memberships.data
        rows = row_of_entries(counts)[entry] * np.int32(width) + memberships.indices
        shape = (counts.shape[0] * width, counts.shape[1])
        return sparse.coo_array((weights, (rows, terms)), shape=shape).tocsr()


def train_scdv(
    word_vectors: Floats, idf: Floats, counts: Sparse, keyword_terms: Sparse, seed: int
) -> Scdv:
    """`counts` holds the training texts, and `keyword_terms` the keywords, each by terms."""
    # Skip-gram vectors share a large mean, which would make all texts look alike.
    words = unit_rows(word_vectors - word_vectors[:_CLUSTERED_WORDS].mean(axis=0))
    clusters = _cluster(words, seed)
    whole = Scdv(words, idf, clusters, np.arange(clusters.shape[1] * words.shape[1]), 0.0)

    texts = whole.transform(counts[:: -(-counts.shape[0] // _THRESHOLD_TEXTS)])
    threshold = SPARSITY * (abs(texts.min(axis=1).mean()) + abs(texts.max(axis=1).mean())) / 2
    in_keywords = np.bincount(keyword_terms.indices, minlength=len(words)).astype(np.float32)
    energy = (clusters.power(2).T @ (in_keywords[:, None] * np.square(words))).ravel()
    # The texts settle the choice where a few keywords leave most dimensions empty.
    energy = energy + np.square(texts).mean(axis=0)
    return replace(whole, kept=largest(energy, KEPT_DIMENSIONS), threshold=float(threshold))


def _cluster(words: Floats, seed: int) -> Sparse:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    count = min(CLUSTERS, max(len(words) // _WORDS_PER_CLUSTER, 1))
    mixture = GaussianMixture(
        count, covariance_type="spherical", max_iter=20, reg_covar=1e-4, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(words[:_CLUSTERED_WORDS])
    posteriors = mixture.predict_proba(words).astype(np.float32)
    posteriors[posteriors < _LEAST_POSTERIOR] = 0
    return Sparse(posteriors / posteriors.sum(axis=1, keepdims=True))
