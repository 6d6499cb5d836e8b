"""Maximal marginal relevance: an order that puts a near-repeat behind something new."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


def marginal_relevance(relevance: Scores, similarity: Scores, weight: float) -> Scores:
    """Each candidate's score at its turn, for many texts at once.

    At each turn the best `weight * relevance + (1 - weight) * (1 - closest)` is taken, where
    `closest` is the greatest similarity to a candidate already taken. That is MMR plus a constant,
    so scores run from 0 to 1, and they never rise from one turn to the next.

    `relevance` is texts × candidates, from 0 to 1, and -inf where a text has no such candidate.
    `similarity` is texts × candidates × candidates. It is not standardised as in the EmbedRank
    paper, which would make the scores of two texts incomparable.
    """
    texts = np.arange(len(relevance))
    waiting = weight * relevance + (1 - weight)
    closest = np.zeros_like(relevance)
    scores = np.full_like(relevance, -np.inf)
    for _ in range(relevance.shape[1]):
        marginal = waiting - (1 - weight) * closest
        best = marginal.argmax(axis=1)
        scores[texts, best] = np.maximum(scores[texts, best], marginal[texts, best])
        waiting[texts, best] = -np.inf
        np.maximum(closest, similarity[texts, best], out=closest)
    return scores
