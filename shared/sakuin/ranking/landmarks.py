"""Regions of the projection. A keyword may be at home in several, which one centroid blurs."""

import warnings

import numpy as np

from sakuin.arrays import Floats, cosines, quantise

_MOST_LANDMARKS = 384
_ARTICLES_PER_LANDMARK = 8


def find_landmarks(vectors: Floats, seed: int) -> Floats:
    """The centres of a k-means clustering, quantised."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    count = min(_MOST_LANDMARKS, len(vectors) // _ARTICLES_PER_LANDMARK)
    clustering = KMeans(count, init="random", n_init=1, max_iter=8, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return quantise(clustering.fit(vectors).cluster_centers_)


def shares_of(vectors: Floats, landmarks: Floats) -> Floats:
    """Articles × landmarks, in proportion to (1 + cosine)¹⁶ and adding up to 1 in each row."""
    shares: Floats = np.float32(1) + cosines(vectors, landmarks).clip(0)
    for _ in range(4):  # squaring gives the same bits on every machine, unlike a power
        np.square(shares, out=shares)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares
