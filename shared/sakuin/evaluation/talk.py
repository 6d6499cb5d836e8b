"""The method that Sakuin grew from, as Nishiba of M3 described it in a talk in 2019.

Texts are SCDV vectors, cut down to the dimensions that the keywords use. Two articles are alike
if they name the same keyword, or if their factors in a factorisation of the clicks have a cosine
above 0.8; they are unlike if they share no keyword, or if that cosine is below 0. XGBoost learns
this from the element-wise product of the two vectors, on as many like pairs as unlike. A keyword
is then embedded as a text of its own, and paired with each article.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, unit_rows
from sakuin.clicks.space import READER_SPACES
from sakuin.embedding.scdv import Scdv
from sakuin.evaluation.methods import Scores, centroids
from sakuin.evaluation.texts import Texts

_ALIKE, _UNLIKE = 0.8, 0.0
_FACTORS = 20
_PAIRS = 4_000  # of each label from each source
_ANCHORS = 2_000
_TREES = 100
_BOOSTING = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.2, "colsample_bytree": 0.3}


@dataclass(frozen=True)
class Talk:
    booster: Any
    scdv: Scdv
    names: Sparse
    training: Texts

    def listings(self, texts: Texts, keywords: Rows) -> Scores:
        queries = unit_rows(self.scdv.transform(self.names[keywords]))
        # The speaker's fastText has a vector for any word. Ours may not, which is no fault of his.
        unknown = ~queries.any(axis=1)
        queries[unknown] = centroids(self.training, keywords[unknown])
        return self._predict(queries, texts)

    def related(self, texts: Texts, articles: Rows) -> Scores:
        return self._predict(unit_rows(texts.scdv[articles]), texts)

    def _predict(self, queries: Floats, texts: Texts) -> Scores:
        vectors = unit_rows(texts.scdv)
        scores = np.full((len(queries), len(texts)), -np.inf)
        for row in np.flatnonzero(queries.any(axis=1)):
            scores[row] = self.booster.inplace_predict(
                vectors * queries[row], predict_type="margin"
            )
        return scores


def train_talk(training: Texts, reads: Sparse, scdv: Scdv, names: Sparse, seed: int) -> Talk | None:
    """None if the articles give no like and unlike pairs to learn from."""
    import xgboost

    random = np.random.default_rng(seed)
    sources = [keyword_pairs(training.mentions, random), reader_pairs(reads, random, seed)]
    alike, unlike = (np.concatenate(pairs) for pairs in zip(*sources, strict=True))
    if not len(alike):
        return None
    vectors, pairs = unit_rows(training.scdv), np.concatenate([alike, unlike])
    products = vectors[pairs[:, 0]] * vectors[pairs[:, 1]]
    labels = np.arange(len(pairs)) < len(alike)
    rows = xgboost.QuantileDMatrix(products, labels, max_bin=64, nthread=1)
    booster = xgboost.train({**_BOOSTING, "max_bin": 64, "nthread": 1, "seed": seed}, rows, _TREES)
    return Talk(booster, scdv, names, training)


def keyword_pairs(mentions: Sparse, random: np.random.Generator) -> tuple[Rows, Rows]:
    """Like and unlike pairs of rows. Each keyword has the same chance, however common it is."""
    by_keyword = mentions.tocsc()
    shared = np.flatnonzero(np.diff(by_keyword.indptr) > 1)
    chosen = random.choice(shared, 2 * _PAIRS if len(shared) else 0)[:, None]
    starts, ends = by_keyword.indptr[chosen], by_keyword.indptr[chosen + 1]
    alike = by_keyword.indices[random.integers(starts, ends, (len(chosen), 2))]
    others = random.integers(mentions.shape[0], size=(8 * _PAIRS, 2))
    overlap = mentions[others[:, 0]].multiply(mentions[others[:, 1]]).sum(axis=1)
    return _balanced(alike, others[overlap == 0], random)


def reader_pairs(reads: Sparse, random: np.random.Generator, seed: int) -> tuple[Rows, Rows]:
    read = np.unique(reads.indices)
    if not len(read):
        return np.empty((0, 2), np.int64), np.empty((0, 2), np.int64)
    factors = READER_SPACES["als"].embed(reads, _FACTORS, seed)
    alike: list[Rows] = []
    unlike: list[Rows] = []
    for anchor in random.permutation(read)[:_ANCHORS]:
        cosines = factors @ factors[anchor]
        for pairs, others in (alike, cosines > _ALIKE), (unlike, cosines < _UNLIKE):
            found = np.flatnonzero(others)
            partners = random.choice(found, min(len(found), 20), replace=False)
            pairs.append(np.column_stack([np.full(len(partners), anchor), partners]))
    return _balanced(np.concatenate(alike), np.concatenate(unlike), random)


def _balanced(alike: Rows, unlike: Rows, random: np.random.Generator) -> tuple[Rows, Rows]:
    alike, unlike = (pairs[pairs[:, 0] != pairs[:, 1]] for pairs in (alike, unlike))
    count = min(len(alike), len(unlike), _PAIRS)
    return random.permutation(alike)[:count], random.permutation(unlike)[:count]
