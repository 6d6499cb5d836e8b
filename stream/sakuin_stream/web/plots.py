"""The workers' history as lines for an SVG of 100 by 100."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from sakuin_stream.web.host import Sample


@dataclass(frozen=True)
class Plot:
    points: str
    top: float
    latest: float
    start: datetime
    end: datetime


def plot(histories: Sequence[Sequence[Sample]], value: Callable[[Sample], float]) -> Plot | None:
    """The sum over workers, at the times of the longest history."""
    times = [sample.at.timestamp() for sample in max(histories, key=len, default=())]
    if len(times) < 2:
        return None
    total = np.zeros(len(times))
    for history in filter(None, histories):
        own_times = [sample.at.timestamp() for sample in history]
        total += np.interp(times, own_times, [value(sample) for sample in history], left=0)
    top = _round_up(total.max())
    across = np.interp(times, (times[0], times[-1]), (0, 100))
    points = (f"{x:.1f},{100 - 100 * y / top:.1f}" for x, y in zip(across, total, strict=True))
    start, end = (datetime.fromtimestamp(time, UTC) for time in (times[0], times[-1]))
    return Plot(" ".join(points), top, total[-1], start, end)


def _round_up(value: float) -> float:
    """To 2, 4 or 10 times a power of ten, so that the axis halves into round numbers."""
    unit = 10.0 ** math.floor(math.log10(max(value, 1)))
    return next(unit * step for step in (2, 4, 10) if unit * step >= value)
