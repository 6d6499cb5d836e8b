"""Two ways of comparing that depend on who is asking."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse

Mean = Literal["arithmetic", "geometric", "harmonic", "cross_ratio"]

_TINY = np.float32(1e-6)

MEANS: dict[Mean, Callable[[Floats, Floats], Floats]] = {
    "arithmetic": lambda x, y: (x + y) / 2,
    "geometric": lambda x, y: np.sqrt(x * y),
    "harmonic": lambda x, y: 2 * x * y / (x + y + _TINY),
    "cross_ratio": lambda x, y: x * y / (x * y + (1 - x) * (1 - y) + _TINY),
}
"""Joins how well each side suits the other, both from 0 to 1 (Neve and Palomares, 2019)."""


def tversky(
    asking: Sparse, offered: Sparse, left: Rows, right: Rows, alpha: float = 0.8, beta: float = 0.2
) -> Floats:
    """|A∩B| / (|A∩B| + α|A∖B| + β|B∖A|), for A in `asking[left]` and B in `offered[right]`.

    With α above β, lacking what was asked for costs more than holding something else as well.
    Two empty sets score 0.
    """
    both = (asking @ offered.T).toarray()[left, right]
    only_asked, only_offered = np.diff(asking.indptr)[left], np.diff(offered.indptr)[right]
    penalty = alpha * (only_asked - both) + beta * (only_offered - both)
    similarity: Floats = (both / (both + penalty + _TINY)).astype(np.float32)
    return similarity
