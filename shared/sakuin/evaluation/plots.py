"""Where marks go on the page's plots, as percentages of the plotting area."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sakuin.evaluation.results import Measure
from sakuin.evaluation.statistics import Estimate


@dataclass(frozen=True, slots=True)
class Curve:
    """SVG points for a line, and for the band of its interval, over minimum scores from 0 to 1."""

    line: str
    band: str
    top: float


def axis_top(largest: float) -> float:
    """The next round number that also halves into round numbers."""
    unit = 10.0 ** math.floor(math.log10(max(largest, 0.01)))
    return next(round(unit * s, 2) for s in (1, 2, 4, 6, 8, 10) if round(unit * s, 2) >= largest)


def curve(measure: Measure, figure: str) -> Curve:
    """`figure` is a field of `PageQuality`."""
    steps = [(page.min_score, getattr(page, figure)) for page in measure.pages_by_min_score]
    known: list[tuple[float, Estimate]] = [(x, y) for x, y in steps if y]
    top = axis_top(max(y.high for _, y in known)) if figure == "length" else 1.0

    def points(pairs: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{100 * x:.1f},{100 - 100 * y / top:.1f}" for x, y in pairs)

    edge = [(x, y.high) for x, y in known] + [(x, y.low) for x, y in reversed(known)]
    return Curve(points([(x, y.value) for x, y in known]), points(edge), top)
