"""Files, durations and times, and how a user's records are read."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sakuin.errors import ConfigError, DataError

if TYPE_CHECKING:
    from sakuin.events import ReadOptions

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def parse_duration(text: str | timedelta) -> timedelta | None:
    """`90d`, `12h` and the like. `off` is None."""
    if isinstance(text, timedelta):
        return text
    if text.strip().lower() in ("off", "false"):
        return None
    match = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhdw])", text.strip().lower())
    if not match or not float(match[1]):
        raise typer.BadParameter(f"{text!r} is not a length of time. Write 90d, 12h or off.")
    return timedelta(**{_UNITS[match[2]]: float(match[1])})


def _file(name: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, metavar="FILE", help=text)
    return option


_ARTICLES = _file("--articles", "Articles: JSON Lines, JSON, CSV or TSV; - for standard input.")
_KEYWORDS = _file("--keywords", "Keywords: one a line, a table, xlsx or JSON.")
_MODEL = typer.Option("--model", metavar="FOLDER", help="A folder written by `sakuin train`.")

ArticlesFile = Annotated[Path, _ARTICLES]
KeywordsFile = Annotated[Path, _KEYWORDS]
ModelFolder = Annotated[Path, _MODEL]
OptionalArticles = Annotated[Path | None, _ARTICLES]
OptionalKeywords = Annotated[Path | None, _KEYWORDS]
OptionalModel = Annotated[Path | None, _MODEL]
OptionalClicks = Annotated[Path | None, _file("--clicks", "Readers' clicks and impressions.")]
OptionalEdits = Annotated[Path | None, _file("--edits", "Editors' pins and blocks.")]
OutFile = Annotated[Path, _file("--out", "Where to write JSON Lines; - for standard output.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processes to use.", show_default="one a core, to 6"),
]

AsOf = Annotated[
    str | None,
    typer.Option("--as-of", metavar="TIME", help="The time to list for.  [default: now]"),
]


@dataclass(frozen=True)
class Reading:
    """The options that say how a user's records are written."""

    field: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=COLUMN", help="Read a field from this column. Repeatable."),
    ] = None
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="For dates with no zone: Asia/Tokyo.  [default: UTC]"),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read 01/02/2024.")
    ] = None
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the files.  [default: detected]")
    ] = None

    def options(self) -> ReadOptions:
        from sakuin.events import ReadOptions

        fields = {}
        for pair in self.field or ():
            name, _, column = pair.partition("=")
            if not column.strip():
                raise ConfigError(f"--field {pair!r}: write FIELD=COLUMN, as in body=content.")
            fields[name.strip()] = column.strip()
        return ReadOptions(fields, self.timezone, self.date_order, self.encoding)

    def time(self, text: str | None, option: str = "--as-of") -> datetime | None:
        """A time given on the command line, read as the dates in records are."""
        from sakuin.events import parse_time

        try:
            return None if text == "now" else parse_time(text, self.options())
        except DataError as error:
            raise ConfigError(f"{option}: {error}.") from None
