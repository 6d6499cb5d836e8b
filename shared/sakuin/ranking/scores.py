"""What a score means, and the evidence behind one."""

from dataclasses import dataclass

DEFAULT_MIN_SCORE = 0.2
"""Also the least that a mention scores, so that by default every mention can be listed."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why an article got its score for a keyword."""

    candidate: bool
    """False when the article neither mentions the keyword nor lies close to it."""
    score: float
    in_title: int
    in_body: int
    terms: tuple[tuple[str, float], ...]
    """The article's terms that tie it to the keyword, strongest first, with their weights."""
    contributions: tuple[tuple[str, float], ...]
    """What each feature adds to the reranker's log-odds, largest effect first."""
