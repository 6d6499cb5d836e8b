"""The reader space: vectors in which articles with the same readers lie close.

Any such embedding is three choices (Chen et al., SMORe, 2019): a sampler that draws examples
from the graph of reads, a mapper from a node to its vector, and an optimizer that fits the
mapper to the examples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, distinct, unit_rows

ReaderMethod = Literal["als", "walks"]

_ALS_CONFIDENCE = 20.0
_WALKS_PER_ARTICLE = 5
_WALK_LENGTH = 20
_LEAST_WALKS = 5000


@dataclass(frozen=True)
class ReaderSpace[Examples]:
    sampler: Callable[[Sparse, np.random.Generator], Examples]
    optimizer: Callable[[Examples, int, int], Any]
    """From examples, dimensions and a seed to a fitted library model."""
    mapper: Callable[[Any, Rows], Floats]
    """From that model and articles to their vectors."""

    def embed(self, reads: Sparse, dimensions: int, seed: int) -> Floats:
        """Articles × dimensions, in rows of length 1, or 0 for an article that no one read."""
        fitted = self.optimizer(self.sampler(reads, np.random.default_rng(seed)), dimensions, seed)
        read = distinct(reads.indices)
        vectors = np.zeros((reads.shape[1], dimensions), np.float32)
        found = self.mapper(fitted, read)
        vectors[read] = unit_rows(found - found.mean(axis=0))
        return vectors


def every_read(reads: Sparse, _: np.random.Generator) -> Sparse:
    return reads


def random_walks(reads: Sparse, random: np.random.Generator) -> list[list[int]]:
    """Paths from article to reader to article, with the readers left out."""

    def step(graph: Sparse, nodes: Rows) -> Rows:
        following: Rows = graph.indices[
            random.integers(graph.indptr[nodes], graph.indptr[nodes + 1])
        ]
        return following

    readers, read = reads.T.tocsr(), distinct(reads.indices)
    repeats = max(_WALKS_PER_ARTICLE, _LEAST_WALKS // len(read))
    path: list[Rows] = [random.permutation(np.tile(read, repeats))]
    for _ in range(_WALK_LENGTH - 1):
        path.append(step(reads, step(readers, path[-1])))
    walks: list[list[int]] = np.column_stack(path).tolist()
    return walks


def least_squares(reads: Sparse, dimensions: int, seed: int) -> Any:
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix

    model = AlternatingLeastSquares(
        dimensions, regularization=30, alpha=_ALS_CONFIDENCE, iterations=8, random_state=seed
    )
    model.fit(csr_matrix(reads), show_progress=False)
    return model


def skip_gram(walks: list[list[int]], dimensions: int, seed: int) -> Any:
    from gensim.models import Word2Vec

    return Word2Vec(
        walks,
        vector_size=dimensions,
        sg=1,
        window=2,
        alpha=0.1,
        sample=0,
        min_count=1,
        epochs=3,
        workers=1,
        seed=seed,
    )


def item_factors(model: Any, articles: Rows) -> Floats:
    factors: Floats = model.item_factors[articles]
    return factors


def node_vectors(model: Any, articles: Rows) -> Floats:
    vectors: Floats = model.wv[articles.tolist()]
    return vectors


READER_SPACES: dict[ReaderMethod, ReaderSpace[Any]] = {
    "als": ReaderSpace(every_read, least_squares, item_factors),
    "walks": ReaderSpace(random_walks, skip_gram, node_vectors),
}
