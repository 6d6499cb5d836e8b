"""The first stage: the few keywords worth reranking for each article."""

from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, cosines, row_of_entries
from sakuin.embedding.texts import Texts
from sakuin.ranking.profiles import Profiles
from sakuin.text import Mentions

CANDIDATES = 40
_PROFILE_WEIGHT = 0.1
_LEAST_CLOSENESS = 0.05


@dataclass(frozen=True)
class Comparison:
    """Articles × keywords."""

    profile: Floats
    cosine: Floats
    closeness: Floats
    """A blend of the two."""
    roots: Sparse
    """How often the article has a word with the same root as the keyword."""


@dataclass(frozen=True)
class Standing:
    """How close each article lies to the model's own keywords, whichever keywords are live."""

    cutoff: Floats
    """The closeness that makes a keyword a candidate."""
    best: Floats


@dataclass(frozen=True)
class Pairs:
    """Candidates, sorted by article and then keyword."""

    article: Rows
    keyword: Rows
    profile: Floats
    cosine: Floats
    closeness: Floats
    roots: Floats
    in_title: Rows
    in_body: Rows
    first: Rows


def compare(texts: Texts, profiles: Profiles) -> Comparison:
    profile = (texts.terms @ profiles.weights_by_term).toarray()
    cosine = cosines(texts.vectors, profiles.float_vectors)
    cosine *= texts.certainty[:, None]
    closeness = profile * (_PROFILE_WEIGHT / profiles.spread)
    closeness += cosine
    return Comparison(profile, cosine, closeness, texts.counts @ profiles.roots_by_term)


def standing_of(own: Comparison) -> Standing:
    articles, keywords = own.closeness.shape
    cutoff = np.full(articles, _LEAST_CLOSENESS, np.float32)
    if keywords > CANDIDATES:
        cutoff = np.maximum(cutoff, np.partition(own.closeness, -CANDIDATES)[:, -CANDIDATES])
    return Standing(cutoff, own.closeness.max(axis=1, initial=_LEAST_CLOSENESS))


def choose_pairs(comparison: Comparison, standing: Standing, mentions: Mentions) -> Pairs:
    """The keywords that each article mentions, shares a root with or lies close to."""
    width, roots = comparison.closeness.shape[1], comparison.roots
    mentioned = mentions.article.astype(np.int64) * width + mentions.keyword
    rooted = row_of_entries(roots).astype(np.int64) * width + roots.indices
    chosen = (comparison.closeness >= standing.cutoff[:, None]).ravel()
    chosen[mentioned] = chosen[rooted] = True
    cells = np.flatnonzero(chosen)
    times, counts = np.zeros(len(cells), np.float32), np.zeros((3, len(cells)), np.int32)
    times[cells.searchsorted(rooted)] = roots.data
    counts[:, cells.searchsorted(mentioned)] = mentions.in_title, mentions.in_body, mentions.first
    article, keyword = np.divmod(cells, max(width, 1))
    signals = comparison.profile, comparison.cosine, comparison.closeness
    profile, cosine, closeness = (signal.take(cells) for signal in signals)
    return Pairs(article, keyword, profile, cosine, closeness, times, *counts)
