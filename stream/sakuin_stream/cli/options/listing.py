"""The options that decide the listings. Given the same ones, a worker and a backfill agree."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import ConfigError
from sakuin_stream.cli.options.common import (
    OptionalArticles,
    OptionalClicks,
    OptionalEdits,
    OptionalKeywords,
    parse_duration,
)

if TYPE_CHECKING:
    from sakuin.index.settings import ListingSettings

Top = Annotated[int, typer.Option("--top", min=1, metavar="N", help="Articles in a listing.")]
MinScore = Annotated[
    float | None,
    typer.Option(
        "--min-score", min=0, max=1, metavar="X", help="The least relevance that is listed."
    ),
]
HalfLife = Annotated[
    timedelta | None,
    typer.Option(
        "--half-life",
        parser=parse_duration,
        metavar="90d|off",
        help="The age at which an article ranks as if it had half its score.",
    ),
]
Retention = Annotated[
    timedelta | None,
    typer.Option(
        "--retention", parser=parse_duration, metavar="AGE|off", help="Drop older articles."
    ),
]


@dataclass(frozen=True)
class EventFiles:
    articles: OptionalArticles = None
    clicks: OptionalClicks = None
    keywords: OptionalKeywords = None
    edits: OptionalEdits = None


@dataclass(frozen=True)
class Ranking:
    top: Top = 100
    min_score: MinScore = None
    half_life: HalfLife = "90d"  # type: ignore[assignment]  # Typer parses defaults too
    retention: Retention = None
    feedback_window: Annotated[
        timedelta | None,
        typer.Option(
            parser=parse_duration, metavar="AGE", help="How long a click on a page counts."
        ),
    ] = "30d"  # type: ignore[assignment]

    def settings(self) -> ListingSettings:
        from sakuin.index.settings import ListingSettings

        if self.feedback_window is None:
            raise ConfigError("--feedback-window cannot be off. Give it in days, as in 30d.")
        min_score = ListingSettings().min_score if self.min_score is None else self.min_score
        return ListingSettings(
            self.top, min_score, self.half_life, self.retention, self.feedback_window
        )
