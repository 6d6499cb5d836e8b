"""Scoring the keywords that an article mentions by how well they stand for it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import ArticleTags, Tag
from sakuin.tagging.embedders import Embedder, embedder
from sakuin.tagging.mmr import Scores, marginal_relevance
from sakuin.tagging.nesting import nesting
from sakuin.text import Mentions

if TYPE_CHECKING:
    from sakuin.model import Encoded, KeywordSet, Matches, Model

# EmbedRank's cosine alone ranks below a plain count, so these make up the rest of relevance.
_FREQUENCY, _EARLINESS = 0.7, 0.3
_MMR_WEIGHT = 0.9
_MMR_CANDIDATES = 16  # an article's further tags score as if they repeated one of these
_TITLE_COUNTS = 2


def tag(
    model: "Model",
    encoded: "Encoded",
    keyword_set: "KeywordSet",
    matches: "Matches",
    encoder: SentenceEncoder | None = None,
) -> list[ArticleTags]:
    """Each article's tags, best first, on one scale from 0 to 1 whatever their type."""
    ids, mentions = encoded.documents.ids, matches.mentions
    keywords = keyword_set.keywords
    if not len(mentions):
        return [ArticleTags(article_id, ()) for article_id in ids]
    used, column = np.unique(mentions.keyword, return_inverse=True)
    names = [keywords[position].keyword for position in used.tolist()]
    scores = _scores(embedder(model, encoder), encoded, mentions, names, column).round(4)

    by_name = np.argsort(np.argsort(np.array(names, object)))[column]
    order = np.lexsort((by_name, -scores, mentions.article))
    ranked = zip(mentions.keyword[order].tolist(), scores[order].tolist(), strict=True)
    tags = [Tag(keywords[k].keyword, keywords[k].type, score) for k, score in ranked]
    bounds = pairwise(mentions.article.searchsorted(np.arange(len(ids) + 1)).tolist())
    return [
        ArticleTags(article_id, tuple(tags[start:end]))
        for article_id, (start, end) in zip(ids, bounds, strict=True)
    ]


def _scores(
    space: Embedder,
    encoded: "Encoded",
    mentions: Mentions,
    names: Sequence[str],
    column: NDArray[np.intp],
) -> Scores:
    """A score for each entry of `mentions`, whose keyword is `names[column]`."""
    phrases, articles = space.phrases(names), space.articles(encoded)
    row = mentions.article
    count = mentions.in_body + _TITLE_COUNTS * mentions.in_title
    cosine = np.einsum("ij,ij->i", phrases[column], articles[row]).clip(0, 1)
    prominence = _FREQUENCY * count / (count + 2) + _EARLINESS / (1 + mentions.first / 100)
    relevance = space.weight * cosine + (1 - space.weight) * prominence

    # Lay each article's most relevant mentions out as a row of `entry`, padded with -1.
    order = np.lexsort((mentions.first, -relevance, row))
    rank = np.arange(len(row)) - row.searchsorted(row)
    chosen = rank < _MMR_CANDIDATES
    entry = np.full((len(articles), rank[chosen].max() + 1), -1)
    entry[row[chosen], rank[chosen]] = order[chosen]
    present = entry >= 0
    vectors = phrases[column[entry]]
    similarity = vectors @ vectors.transpose(0, 2, 1)

    # within[a, i, j]: tag i is a part of tag j, as 癌 of 前立腺癌. It repeats j, and if j accounts
    # for half its mentions then it also comes after j, whatever the vectors say.
    within = nesting(names, np.where(present, column[entry], -1))
    similarity[within | within.transpose(0, 2, 1)] = 1
    follows = within & (2 * count[entry][:, None, :] >= count[entry][:, :, None])
    laid_out = np.where(present, relevance[entry], -np.inf)
    ceiling = np.where(follows, laid_out[:, None, :] * 0.99, np.inf).min(axis=2)

    scores: Scores = _MMR_WEIGHT * relevance
    ranked = marginal_relevance(np.minimum(laid_out, ceiling), similarity.clip(0, 1), _MMR_WEIGHT)
    scores[entry[present]] = ranked[present]
    return scores
