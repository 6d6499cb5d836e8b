"""What the reranker of related articles knows of a pair."""

import numpy as np

from sakuin.arrays import Floats, Rows, cosines, saturate
from sakuin.embedding.texts import Texts
from sakuin.ranking.signals import tversky

RELATED_FEATURES = ("cosine", "terms", "scdv", "tversky", "length", "other_length")


def related_features(asking: Texts, offered: Texts, left: Rows, right: Rows) -> Floats:
    """Pairs × `RELATED_FEATURES`, for the articles `asking[left]` and `offered[right]`."""
    columns = (
        cosines(asking.vectors, offered.vectors)[left, right],
        (asking.terms @ offered.terms.T).toarray()[left, right],
        cosines(asking.scdv, offered.scdv)[left, right],
        tversky(asking.named, offered.named, left, right),
        saturate(np.diff(asking.terms.indptr)[left], 50),
        saturate(np.diff(offered.terms.indptr)[right], 50),
    )
    return np.column_stack(columns).astype(np.float32)
