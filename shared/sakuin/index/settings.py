"""What decides the listings, besides the model and the events."""

from dataclasses import dataclass
from datetime import timedelta

from sakuin.errors import ConfigError
from sakuin.ranking import DEFAULT_MIN_SCORE

MAX_TOP = 10_000


@dataclass(frozen=True, slots=True)
class ListingSettings:
    top: int = 100
    """The most articles on a page."""
    min_score: float = DEFAULT_MIN_SCORE
    """The least relevance that earns a place."""
    half_life: timedelta | None = timedelta(days=90)
    """An article ranks level with one this much older that has twice its score."""
    retention: timedelta | None = None
    """Articles published longer ago are dropped. Undated articles are kept."""
    feedback_window: timedelta = timedelta(days=30)
    """How long a reader's click or impression counts, in whole days."""

    def __post_init__(self) -> None:
        if not 1 <= self.top <= MAX_TOP:
            raise ConfigError(f"top must be from 1 to {MAX_TOP:,}, not {self.top}.")
        if not 0 <= self.min_score <= 1:
            raise ConfigError(f"min-score must be from 0 to 1, not {self.min_score}.")
        for name, span in ("half-life", self.half_life), ("retention", self.retention):
            if not isinstance(span, timedelta | None):
                raise ConfigError(f"{name} must be a timedelta, or None for off; got {span!r}.")
            if span is not None and span <= timedelta(0):
                raise ConfigError(f"{name} must be longer than zero, or off; got {span}.")
        if self.feedback_window < timedelta(days=1):
            raise ConfigError(
                f"The feedback window must be a day or more, not {self.feedback_window}."
            )
