"""Choosing which irrelevant candidates the reranker learns from."""

import numpy as np

from sakuin.arrays import Floats, Rows, largest
from sakuin.ranking.reranker import Examples


def choose_rows(
    examples: Examples, share: float, temperature: float, random: np.random.Generator
) -> Rows:
    """Every relevant row, and `share` of the others. Each keyword has the same prior mass."""
    negative = np.flatnonzero(examples.labels == 0)
    queries = examples.queries[negative]
    prior = (1 / np.bincount(queries)[queries]).astype(np.float32)
    closeness = examples.closeness[negative]
    drawn = boltzmann_sample(closeness, prior, temperature, round(share * len(negative)), random)
    return np.sort(np.concatenate([np.flatnonzero(examples.labels), negative[drawn]]))


def boltzmann_sample(
    scores: Floats, prior: Floats, temperature: float, count: int, random: np.random.Generator
) -> Rows:
    """Draw without replacement, j in proportion to prior(j)·exp(score(j) / temperature).

    A low temperature picks the hard cases, which teach most but may be unlabelled positives
    (Tanielian and Vasile, 2019). An infinite one follows the prior alone.
    """
    return largest(np.log(prior) + scores / temperature + random.gumbel(size=len(scores)), count)
