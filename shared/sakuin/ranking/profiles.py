"""What the model knows of each keyword, learned from the articles that are about it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy import sparse

from sakuin.arrays import Bytes, Floats, Rows, Sparse


@dataclass(frozen=True)
class Profiles:
    """A row for each keyword. It is empty for one that no training article is about."""

    weights: Sparse
    """Keywords × terms. The product with an article's terms predicts the target."""
    roots: Sparse
    """Keywords × terms: 1 for a term that is a whole name of the keyword, less for its kin."""
    vectors: Bytes
    """The centroid of the keyword's articles in the projection."""
    scdv: Bytes
    sentences: Bytes
    regions: Floats
    """Keywords × landmarks: the mean target of the articles round each."""
    companions: Sparse
    """Keywords × the model's own keywords: 1 for those that its articles often mention."""
    support: Floats
    """The sum of the target: about how many articles taught the keyword."""
    spread: Floats
    """The root mean square of the weights' predictions over the sample."""

    def __len__(self) -> int:
        return len(self.support)

    def take(self, rows: Rows) -> Profiles:
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def stack(cls, parts: Sequence[Profiles]) -> Profiles:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(
            *(
                sparse.vstack(one, format="csr") if sparse.issparse(one[0]) else np.concatenate(one)
                for one in columns
            )
        )

    @cached_property
    def weights_by_term(self) -> Sparse:
        return self.weights.T.tocsr()

    @cached_property
    def roots_by_term(self) -> Sparse:
        return self.roots.T.tocsr()

    @cached_property
    def float_vectors(self) -> Floats:
        return self.vectors.astype(np.float32)
