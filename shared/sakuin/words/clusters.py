"""The clusters of words that SCDV is built on."""

from dataclasses import dataclass

import numpy as np

from sakuin.model import Model
from sakuin.words.space import best_first


@dataclass(frozen=True, slots=True)
class Cluster:
    number: int
    size: int
    """The words that belong to it more than to any other."""
    dimensions: int
    """How many of its dimensions SCDV keeps: what the keywords have use for."""
    words: tuple[str, ...]
    """Those both central and widespread first."""


def list_clusters(model: Model, limit: int = 10) -> list[Cluster]:
    """The clusters that matter most to the keywords first."""
    scdv = model.scdv
    home = scdv.clusters.argmax(axis=1)
    kept = np.bincount(scdv.kept // scdv.word_vectors.shape[1], minlength=scdv.clusters.shape[1])
    clusters = []
    for number in np.unique(home).tolist():
        members = np.flatnonzero(home == number)
        vectors = scdv.word_vectors[members]
        typical = members[best_first(vectors @ vectors.mean(axis=0) / scdv.idf[members], limit)]
        words = tuple(model.analyzer.labels[term] for term in typical)
        clusters.append(Cluster(number, len(members), int(kept[number]), words))
    return sorted(clusters, key=lambda cluster: -cluster.dimensions)
