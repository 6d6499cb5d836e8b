"""hnswlib, with the settings that serving uses, against an exact search."""

import numpy as np

from sakuin.arrays import Floats, unit_rows
from sakuin.evaluation.judges import choose_queries
from sakuin.evaluation.results import NeighbourRecall
from sakuin.evaluation.statistics import DEPTH, LEAST_QUERIES, Estimate, mean
from sakuin.index.neighbours import Neighbours

_TIE = 1e-5  # an article as near as the last true neighbour is as good a find


def neighbour_recall(
    stored: Floats, articles: Floats, keywords: Floats, seed: int
) -> NeighbourRecall:
    """Index `stored`, and query it with articles that are not in it, and with keywords."""
    stored = stored[stored.any(axis=1)]
    index = Neighbours(stored.shape[1])
    index.add([(row, vector.tobytes()) for row, vector in enumerate(stored.astype(np.int8))])
    exact = unit_rows(stored)

    def recall(queries: Floats) -> Estimate | None:
        queries = queries[choose_queries(np.flatnonzero(queries.any(axis=1)), seed)]
        if len(queries) < LEAST_QUERIES or len(stored) <= DEPTH:
            return None
        shares = []
        for query, cosines in zip(queries, unit_rows(queries) @ exact.T, strict=True):
            found = [row for _, row in index.nearest(query, DEPTH)]
            bar = np.partition(cosines, -DEPTH)[-DEPTH] - _TIE
            shares.append(np.count_nonzero(cosines[found] >= bar) / DEPTH)
        return mean(np.array(shares))

    return NeighbourRecall(len(stored), recall(articles), recall(keywords))
