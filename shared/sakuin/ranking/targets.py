"""How much each training article is about each keyword, from mentions and readers alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sakuin.arrays import Floats, Rows, Sparse, with_data
from sakuin.clicks.readers import affinity, appeal
from sakuin.embedding.terms import TITLE_WEIGHT

_KEYWORDS_AT_ONCE = 256
_LEAST_AFFINITY, _MOST_AFFINITY = 0.1, 3
_USUAL_AFFINITY = 0.8  # of an article that is about the keyword
_MENTION_WEIGHT = 0.5  # beside an affinity of 1
# A shared root may be kinship (cognition, cognitive) or chance (organ, organic). Readers tell
# the two apart, so it counts for little where there are none.
_ROOT_STRENGTH, _UNREAD_ROOT_STRENGTH = 0.85, 0.2


@dataclass(frozen=True)
class Clues:
    """What stands in for labels. The matrices are articles × keywords."""

    times: Sparse
    """How often the article names the keyword, with once in the title as `TITLE_WEIGHT`."""
    roots: Sparse
    """The same for words that share the keyword's root."""
    lengths: Floats
    """The same for all of the article's terms."""
    reads: Sparse
    """Readers × articles."""

    @cached_property
    def is_read(self) -> NDArray[np.bool_]:
        return np.bincount(self.reads.indices, minlength=self.reads.shape[1]) > 0

    @cached_property
    def appeal(self) -> Floats:
        return appeal(self.reads)

    @cached_property
    def targets(self) -> Sparse:
        """What the first stage predicts: (m / 2 + a) / 1.3 for mention strength m and affinity a.

        An article with no readers has m alone.
        """
        usual = np.float32(_MENTION_WEIGHT + _USUAL_AFFINITY)
        weights = np.where(self.is_read, _MENTION_WEIGHT / usual, np.float32(1))
        return Sparse(sparse.diags_array(weights) @ self._strengths + self._affinity / usual)

    def labels(self, articles: Rows, keywords: Rows) -> Floats:
        """What the reranker orders pairs by: the chance that some reader would file it there.

        For prominence p and affinity a, they do so at a rate of p·(2 + a) + a² / 2, and somewhat
        faster where they are many. An article with no readers has the mention's strength.
        """
        lengths, readers = self.lengths[articles], self._affinity[articles, keywords]
        named = np.maximum(
            prominence(self.times[articles, keywords], lengths),
            prominence(self.roots[articles, keywords], lengths) * np.float32(_ROOT_STRENGTH),
        )
        rate = (named * (2 + readers) + np.square(readers) / 2) * np.exp(self.appeal[articles] / 4)
        chances: Floats = -np.expm1(-rate)
        return np.where(self.is_read[articles], chances, self._strengths[articles, keywords])

    def relevance(self, articles: Rows, keywords: Rows) -> Floats:
        """What a score stands for: a strong mention or full affinity is enough, a hint is not."""
        mention, readers = self._strengths[articles, keywords], self._affinity[articles, keywords]
        both = np.minimum(mention + readers + mention * readers, 1)
        return np.asarray(np.where(self.is_read[articles], np.square(both), mention), np.float32)

    @cached_property
    def _trust(self) -> Floats:
        trust = np.where(self.is_read, _ROOT_STRENGTH, _UNREAD_ROOT_STRENGTH)
        return np.asarray(trust, np.float32)

    @cached_property
    def _strengths(self) -> Sparse:
        named, rooted = (with_data(one, strength_of(one.data)) for one in (self.times, self.roots))
        return named.maximum(sparse.diags_array(self._trust) @ rooted)

    @cached_property
    def _affinity(self) -> Sparse:
        if not self.reads.nnz:
            return Sparse(self.times.shape, dtype=np.float32)
        parts = [
            _scaled_affinity(self.reads, self._strengths[:, start : start + _KEYWORDS_AT_ONCE])
            for start in range(0, self.times.shape[1], _KEYWORDS_AT_ONCE)
        ]
        return sparse.hstack(parts, format="csr")


def strength_of(times: Floats) -> Floats:
    """Of a mention made so many times, where once in the title counts as `TITLE_WEIGHT`."""
    return np.minimum(times / TITLE_WEIGHT, 1).astype(np.float32, copy=False)


def prominence(times: Floats, lengths: Floats) -> Floats:
    """times² / (times² + length / 4), in a text whose terms count `length` in all.

    It is about the chance that an author puts a word of the body in the title as well.
    """
    squares = np.square(times, dtype=np.float32)
    return np.asarray(squares / (squares + (lengths + 1) / 4), np.float32)


def _scaled_affinity(reads: Sparse, mention: Sparse) -> Sparse:
    """1 is the affinity of the article ranked where the keyword's own articles would run out."""
    shares = affinity(reads, mention)
    ranks = np.ceil(mention.sum(axis=0) / 2).astype(np.int64).clip(3, len(shares)) - 1
    scale = -np.take_along_axis(np.sort(-shares, axis=0), ranks[None], axis=0)
    scaled = np.minimum(shares / np.maximum(scale, np.float32(1e-3)), _MOST_AFFINITY)
    scaled[scaled < _LEAST_AFFINITY] = 0
    return Sparse(scaled)
