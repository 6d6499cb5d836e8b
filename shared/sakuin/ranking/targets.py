"""How much each training article is about each keyword, from mentions and readers alone."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sakuin.arrays import Floats, Sparse, with_data
from sakuin.clicks.readers import affinity
from sakuin.embedding.terms import TITLE_WEIGHT
from sakuin.text import Mentions

_KEYWORDS_AT_ONCE = 256
_LEAST_AFFINITY = 0.1
# A shared root may be kinship (cognition, cognitive) or chance (organ, organic). Readers tell
# the two apart, so it counts for little where there are none.
_ROOT_STRENGTH, _UNREAD_ROOT_STRENGTH = 0.7, 0.2


def build_targets(mentions: Mentions, roots: Sparse, reads: Sparse) -> Sparse:
    """Articles × keywords: (m + a + m·a) / 3, for mention strength m and reader affinity a.

    An article with no readers has m alone. A mention in the title, or three in the body, has
    strength 1. `roots` counts the words that share a root with the keyword, which count for less.
    """
    times = (TITLE_WEIGHT * mentions.in_title + mentions.in_body).astype(np.float32)
    named = Sparse((strength_of(times), (mentions.article, mentions.keyword)), shape=roots.shape)
    is_read = reads.sum(axis=0) > 0
    trust = np.where(is_read, _ROOT_STRENGTH, _UNREAD_ROOT_STRENGTH).astype(np.float32)
    mention = named.maximum(sparse.diags_array(trust) @ with_data(roots, strength_of(roots.data)))
    if not reads.nnz:
        return mention
    by_readers = sparse.hstack(
        [
            _scaled_affinity(reads, mention[:, start : start + _KEYWORDS_AT_ONCE])
            for start in range(0, mention.shape[1], _KEYWORDS_AT_ONCE)
        ],
        format="csr",
    )
    share = np.where(is_read, 1 / 3, 1).astype(np.float32)
    return Sparse(sparse.diags_array(share) @ mention + (by_readers + by_readers * mention) / 3)


def relevance_of(targets: Floats, is_read: NDArray[np.bool_]) -> Floats:
    """What a score stands for: a strong mention or full affinity is enough, and hints are not."""
    return np.where(is_read, np.square(np.minimum(3 * targets, 1)), targets)


def strength_of(times: Floats) -> Floats:
    """Of a keyword named this many times, with one in the title counted as `TITLE_WEIGHT`."""
    return np.minimum(times / TITLE_WEIGHT, 1).astype(np.float32, copy=False)


def _scaled_affinity(reads: Sparse, mention: Sparse) -> Sparse:
    """1 is the affinity of the article ranked where the keyword's own articles would run out."""
    shares = affinity(reads, mention)
    ranks = np.ceil(mention.sum(axis=0) / 2).astype(np.int64).clip(3, len(shares)) - 1
    scale = -np.take_along_axis(np.sort(-shares, axis=0), ranks[None], axis=0)
    scaled = np.minimum(shares / np.maximum(scale, np.float32(1e-3)), 1)
    scaled[scaled < _LEAST_AFFINITY] = 0
    return Sparse(scaled)
