"""Which keywords are part of others: 癌 of 前立腺癌, but not 京都 of 東京都."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sakuin.text import MentionFinder


class Nesting:
    """Among the keywords of one finder, which are named by their positions in it."""

    def __init__(self, finder: MentionFinder) -> None:
        self._finder = finder
        self._pairs = np.array([np.iinfo(np.int64).max])  # sorted, and no search runs off the end

    def learn(self, wholes: NDArray[np.intp], names: Sequence[str]) -> None:
        """Find the parts of these keywords, whose names are `names`."""
        row, part = self._finder.parts_of(names)
        pairs = np.unique(_pair(part, wholes[row])[part != wholes[row]])
        self._pairs = np.insert(self._pairs, self._pairs.searchsorted(pairs), pairs)

    def among(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        """At [r, i, j], whether `rows[r, i]` is a part of `rows[r, j]`. -1 is no keyword."""
        pairs = _pair(rows[:, :, None], rows[:, None, :])
        return np.asarray(self._pairs[self._pairs.searchsorted(pairs)] == pairs)


def _pair(part: NDArray[np.intp], whole: NDArray[np.intp]) -> NDArray[np.int64]:
    """Negative if either is."""
    return whole.astype(np.int64) << 32 | part
