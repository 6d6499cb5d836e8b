"""Scoring the keywords that an article mentions by how well they stand for it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Keyword, Tag
from sakuin.tagging.embedders import embedder
from sakuin.tagging.mmr import Scores, marginal_relevance
from sakuin.tagging.nesting import Nesting
from sakuin.text import MentionFinder, Mentions

if TYPE_CHECKING:
    from sakuin.model import Encoded, Model

# EmbedRank's cosine alone ranks below a plain count, so these make up the rest of relevance.
_FREQUENCY, _EARLINESS = 0.7, 0.3
_MMR_WEIGHT = 0.9
_MMR_CANDIDATES = 16  # an article's further tags score as if they repeated one of these
_TITLE_COUNTS = 2


class Tagger:
    """Tags articles with the keywords of one finder. Each is studied when first mentioned."""

    def __init__(
        self,
        model: Model,
        keywords: Sequence[Keyword],
        finder: MentionFinder,
        encoder: SentenceEncoder | None = None,
    ) -> None:
        self._names = np.array([keyword.keyword for keyword in keywords], object)
        self._types = np.array([keyword.type for keyword in keywords], object)
        self._alphabetical = np.argsort(np.argsort(self._names))
        self._space = embedder(model, encoder)
        self._studied = np.zeros(len(keywords), np.bool_)
        self._vectors = np.zeros((len(keywords), self._space.dimensions))
        self._nesting = Nesting(finder)

    def tag(self, encoded: Encoded, mentions: Mentions) -> list[tuple[Tag, ...]]:
        """Each article's tags, best first, on one scale from 0 to 1 whatever their type."""
        count = len(encoded.documents)
        if not len(mentions):
            return [()] * count
        self._study(mentions.keyword)
        scores = self._scores(encoded, mentions).round(4)
        order = np.lexsort((self._alphabetical[mentions.keyword], -scores, mentions.article))
        ranked = mentions.keyword[order]
        tags = tuple(
            map(Tag, self._names[ranked], self._types[ranked], scores[order].tolist(), strict=True)
        )
        bounds = mentions.article.searchsorted(np.arange(count + 1)).tolist()
        return [tags[start:end] for start, end in pairwise(bounds)]

    def _study(self, keywords: NDArray[np.int32]) -> None:
        new = np.unique(keywords[~self._studied[keywords]]).astype(np.intp)
        if not len(new):
            return
        names = self._names[new].tolist()
        self._vectors[new] = self._space.phrases(names)
        self._nesting.learn(new, names)
        self._studied[new] = True

    def _scores(self, encoded: Encoded, mentions: Mentions) -> Scores:
        """A score for each entry of `mentions`."""
        phrases, articles = self._vectors, self._space.articles(encoded)
        row, keyword, weight = mentions.article, mentions.keyword, self._space.weight
        count = mentions.in_body + _TITLE_COUNTS * mentions.in_title
        cosine = np.einsum("ij,ij->i", phrases[keyword], articles[row]).clip(0, 1)
        prominence = _FREQUENCY * count / (count + 2) + _EARLINESS / (1 + mentions.first / 100)
        relevance = weight * cosine + (1 - weight) * prominence

        # Lay each article's most relevant mentions out as a row of `entry`, padded with -1.
        order = np.lexsort((mentions.first, -relevance, row))
        rank = np.arange(len(row)) - row.searchsorted(row)
        chosen = rank < _MMR_CANDIDATES
        entry = np.full((len(articles), rank[chosen].max() + 1), -1)
        entry[row[chosen], rank[chosen]] = order[chosen]
        present = entry >= 0
        vectors = phrases[keyword[entry]]
        similarity = vectors @ vectors.transpose(0, 2, 1)

        # within[a, i, j]: tag i is a part of tag j, as 癌 of 前立腺癌. It repeats j, and if j
        # accounts for half its mentions then it also comes after j, whatever the vectors say.
        within = self._nesting.among(np.where(present, keyword[entry], -1))
        similarity[within | within.transpose(0, 2, 1)] = 1
        follows = within & (2 * count[entry][:, None, :] >= count[entry][:, :, None])
        laid_out = np.where(present, relevance[entry], -np.inf)
        ceiling = np.where(follows, laid_out[:, None, :] * 0.99, np.inf).min(axis=2)

        scores: Scores = _MMR_WEIGHT * relevance
        capped = np.minimum(laid_out, ceiling)
        ranked = marginal_relevance(capped, similarity.clip(0, 1), _MMR_WEIGHT)
        scores[entry[present]] = ranked[present]
        return scores
