"""The method that Sakuin grew from, as Nishiba of M3 described it in a talk.

Texts are SCDV vectors, cut down to the dimensions that the keywords use. Two texts are alike if
they name the same keyword, or if their factors in a factorisation of the clicks have a cosine
above 0.8; they are unlike if they share no keyword, or if that cosine is below 0. XGBoost learns
this from the element-wise product of the two vectors, on as many like pairs as unlike. For a
listing, the keyword is embedded as a text of its own, and paired with each article.

Two choices go beyond the talk, both in its favour. The keywords are among the training texts, since
trees that never saw so short a text rank far worse for one. And a passing mention is no match.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, distinct, unit_rows
from sakuin.clicks.space import READER_SPACES
from sakuin.embedding.scdv import Scdv
from sakuin.evaluation.collection import Collection
from sakuin.evaluation.methods import Scores

_ALIKE, _UNLIKE = 0.8, 0.0
_FACTORS = 20
_PAIRS = 4_000  # of each label from each source
_KEYWORD_PAIRS = 12_000
_ANCHORS = 2_000
_PARTNERS = 20  # of each label for each anchor
_TREES = 150
_BINS = 64
_BOOSTING = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.2, "colsample_bytree": 0.3}

Examples = tuple[Rows, Rows]
"""Like pairs and as many unlike ones, each an array of two columns."""


@dataclass(frozen=True)
class Talk:
    booster: Any
    scdv: Scdv
    keyword_vectors: Floats

    def listings(self, texts: Collection, keywords: Rows) -> Scores:
        return self._predict(self.keyword_vectors[keywords], texts)

    def related(self, texts: Collection, articles: Rows) -> Scores:
        return self._predict(unit_rows(self.scdv.transform(texts.counts[articles])), texts)

    def _predict(self, queries: Floats, texts: Collection) -> Scores:
        vectors = unit_rows(self.scdv.transform(texts.counts))
        scores = np.full((len(queries), len(texts)), -np.inf)
        for row in np.flatnonzero(queries.any(axis=1)):
            products = vectors * queries[row]
            scores[row] = self.booster.inplace_predict(products, predict_type="margin")
        return scores


def train_talk(
    training: Collection, reads: Sparse, scdv: Scdv, names: Sparse, seed: int
) -> Talk | None:
    """None if the articles give no like and unlike pairs to learn from."""
    import xgboost

    articles, keywords = (unit_rows(scdv.transform(each)) for each in (training.counts, names))
    # The talk's fastText has a vector for any word. Where ours has none, the articles stand in.
    unknown = np.flatnonzero(~keywords.any(axis=1))
    keywords[unknown] = unit_rows(training.strengths[:, unknown].T @ articles)

    random = np.random.default_rng(seed)
    named = Sparse(training.strengths >= 1)
    sources = [
        (articles, sharing_keywords(named, random)),
        (articles, sharing_readers(reads, random, seed)),
        (keywords, naming_keywords(named, random)),
    ]
    alike, unlike = (
        np.vstack([left[pairs[i][:, 0]] * articles[pairs[i][:, 1]] for left, pairs in sources])
        for i in (0, 1)
    )
    if not len(alike):
        return None
    labels = np.repeat([1, 0], len(alike))
    rows = xgboost.QuantileDMatrix(np.vstack([alike, unlike]), labels, max_bin=_BINS, nthread=1)
    options = {**_BOOSTING, "max_bin": _BINS, "nthread": 1, "seed": seed}
    return Talk(xgboost.train(options, rows, _TREES), scdv, keywords)


def sharing_keywords(mentions: Sparse, random: np.random.Generator) -> Examples:
    """Pairs of articles."""
    _, alike = _draw_mentions(mentions, 2 * _PAIRS, 2, random)
    others = random.integers(mentions.shape[0], size=(8 * _PAIRS, 2))
    overlap = mentions[others[:, 0]].multiply(mentions[others[:, 1]]).sum(axis=1)
    return _balanced(_distinct(alike), _distinct(others[overlap == 0]), random)


def naming_keywords(mentions: Sparse, random: np.random.Generator) -> Examples:
    """Pairs of a keyword and an article."""
    keywords, naming = _draw_mentions(mentions, _KEYWORD_PAIRS, 1, random)
    others = np.column_stack([keywords, random.integers(mentions.shape[0], size=len(keywords))])
    is_named = mentions[others[:, 1], others[:, 0]] > 0 if len(others) else np.zeros(0, np.bool_)
    return _balanced(np.column_stack([keywords, naming]), others[~is_named], random, _KEYWORD_PAIRS)


def sharing_readers(reads: Sparse, random: np.random.Generator, seed: int) -> Examples:
    """Pairs of articles."""
    alike: list[Rows] = [np.empty((0, 2), np.int64)]
    unlike = alike.copy()
    if reads.nnz:
        factors = READER_SPACES["als"].embed(reads, _FACTORS, seed)
        for anchor in random.permutation(distinct(reads.indices))[:_ANCHORS]:
            cosines = factors @ factors[anchor]
            for pairs, others in (alike, cosines > _ALIKE), (unlike, cosines < _UNLIKE):
                found = np.flatnonzero(others)
                partners = random.choice(found, min(len(found), _PARTNERS), replace=False)
                pairs.append(np.column_stack([np.full(len(partners), anchor), partners]))
    return _balanced(_distinct(np.vstack(alike)), np.vstack(unlike), random)


def _draw_mentions(
    mentions: Sparse, count: int, each: int, random: np.random.Generator
) -> tuple[Rows, Rows]:
    """Keywords, a rare one as often as a common one, and for each some articles that name it."""
    by_keyword = mentions.tocsc()
    named = np.flatnonzero(np.diff(by_keyword.indptr) >= each)
    keywords = random.choice(named, min(count, 4 * mentions.nnz) if len(named) else 0)
    starts, ends = by_keyword.indptr[keywords, None], by_keyword.indptr[keywords + 1, None]
    return keywords, by_keyword.indices[random.integers(starts, ends, (len(keywords), each))]


def _distinct(pairs: Rows) -> Rows:
    distinct: Rows = pairs[pairs[:, 0] != pairs[:, 1]]
    return distinct


def _balanced(
    alike: Rows, unlike: Rows, random: np.random.Generator, most: int = _PAIRS
) -> Examples:
    alike, unlike = (random.permutation(pairs) for pairs in (alike, unlike))
    count = min(len(alike), len(unlike), most)
    return alike[:count], unlike[:count]
