"""What the reranker knows of a candidate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from sakuin.arrays import Floats, paired_cosines, saturate
from sakuin.embedding.terms import TITLE_WEIGHT
from sakuin.embedding.texts import Texts
from sakuin.ranking.candidates import Pairs, Standing
from sakuin.ranking.landmarks import shares_of
from sakuin.ranking.profiles import Profiles
from sakuin.ranking.signals import MEANS, Mean, tversky
from sakuin.ranking.targets import prominence

_SCDV_BANDS = 8
_PAIRS_AT_ONCE = 256  # so that the products stay in the processor's cache


@dataclass(frozen=True)
class Candidates:
    pairs: Pairs
    texts: Texts
    standing: Standing
    profiles: Profiles
    landmarks: Floats

    @cached_property
    def lengths(self) -> Floats:
        """Of each pair's article, in terms."""
        lengths: Floats = self.texts.counts.sum(axis=1)[self.pairs.article]
        return lengths

    def features(self, names: Sequence[str]) -> Floats:
        """Pairs × features."""
        rows = np.empty((len(self.pairs.article), len(names)), np.float32)
        for column, name in enumerate(names):
            rows[:, column] = FEATURES[name](self)
        return rows


def _region(c: Candidates) -> ArrayLike:
    """The root of the keyword's mean target in the article's part of the projection."""
    shares = shares_of(c.texts.vectors, c.landmarks)
    means = np.empty(len(c.pairs.article), np.float32)
    for start in range(0, len(means), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        products = c.profiles.regions.take(c.pairs.keyword[part], axis=0)
        products *= shares.take(c.pairs.article[part], axis=0)
        means[part] = products.sum(axis=1)
    return np.sqrt(means) * c.texts.certainty[c.pairs.article]


def _scdv_products(c: Candidates, band: slice = slice(None)) -> ArrayLike:
    """The element-wise product of the two SCDV vectors, summed over some of the dimensions."""
    left, right = c.texts.scdv[:, band], c.profiles.scdv[:, band]
    return paired_cosines(left[c.pairs.article], right[c.pairs.keyword])


def _scdv_band(c: Candidates, band: int) -> ArrayLike:
    width = -(-c.texts.scdv.shape[1] // _SCDV_BANDS)
    return _scdv_products(c, slice(band * width, (band + 1) * width))


def _mutual(c: Candidates, mean: Mean) -> ArrayLike:
    """A hub lies fairly close to every keyword, so no one keyword comes near its best."""
    closeness = np.maximum(c.pairs.closeness, 0)
    suits_keyword = closeness / (closeness + 1)
    suits_article = np.minimum(closeness / c.standing.best[c.pairs.article], 1)
    return MEANS[mean](suits_keyword, suits_article)


FEATURES: dict[str, Callable[[Candidates], ArrayLike]] = {
    "profile": lambda c: c.pairs.profile,
    "profile_for_keyword": lambda c: c.pairs.profile / c.profiles.spread[c.pairs.keyword],
    "cosine": lambda c: c.pairs.cosine,
    "closeness": lambda c: c.pairs.closeness,
    "region": _region,
    "roots": lambda c: saturate(c.pairs.roots, 2),
    "prominence": lambda c: prominence(
        np.maximum(c.pairs.roots, TITLE_WEIGHT * c.pairs.in_title + c.pairs.in_body), c.lengths
    ),
    "length": lambda c: saturate(c.lengths, 50),
    "appeal": lambda c: c.texts.appeal[c.pairs.article],
    "scdv": _scdv_products,
    **{f"scdv_{band}": partial(_scdv_band, band=band) for band in range(_SCDV_BANDS)},
    **{f"mutual_{mean}": partial(_mutual, mean=mean) for mean in MEANS},
    "tversky": lambda c: tversky(
        c.profiles.companions, c.texts.named, c.pairs.keyword, c.pairs.article
    ),
    "encoder": lambda c: paired_cosines(
        c.texts.sentences[c.pairs.article], c.profiles.sentences[c.pairs.keyword]
    ),
    "in_title": lambda c: saturate(c.pairs.in_title, 2),
    "in_body": lambda c: saturate(c.pairs.in_body, 2),
    "earliness": lambda c: (c.pairs.in_title + c.pairs.in_body > 0) * 100 / (100 + c.pairs.first),
    "support": lambda c: saturate(c.profiles.support[c.pairs.keyword], 50),
}

_ALWAYS = (
    "profile",
    "profile_for_keyword",
    "cosine",
    "closeness",
    "region",
    "roots",
    "prominence",
    "in_title",
    "in_body",
    "earliness",
    "support",
)
# Without readers every label is a mention, so a long text would pass for a relevant one.
_WITH_READERS = ("length", "appeal", "mutual_harmonic")

UNCONSTRAINED = {"length", "other_length", "support"}
"""More of any other feature can never lower a score."""


def default_features(share_read: float) -> tuple[str, ...]:
    """Those that help (docs/benchmarks.md), where this share of the articles have readers."""
    return _ALWAYS + _WITH_READERS if share_read >= 0.5 else _ALWAYS
