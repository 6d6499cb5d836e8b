"""What a model makes of a batch of articles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Rows
from sakuin.embedding.texts import Texts
from sakuin.ranking.candidates import Comparison, Standing
from sakuin.text import Documents, Mentions


@dataclass(frozen=True)
class Encoded(Texts):
    """Articles as text and vectors, and how they stand to the model's own keywords."""

    documents: Documents
    mentions: Mentions
    comparison: Comparison
    standing: Standing


@dataclass(frozen=True)
class Matches:
    """Parallel arrays, sorted by article and then keyword."""

    article: Rows
    keyword: Rows
    score: NDArray[np.float64]
    """Above 0 and at most 1, to four places."""
    in_title: Rows
    in_body: Rows
    mentions: Mentions
    """Every mention of the set's keywords, whatever it scored."""
