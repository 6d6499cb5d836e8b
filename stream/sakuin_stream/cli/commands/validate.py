from collections import deque
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from sakuin.errors import ConfigError, DataError
from sakuin_stream.cli.options.common import (
    OptionalArticles,
    OptionalClicks,
    OptionalEdits,
    OptionalKeywords,
    Reading,
)


def validate(
    *,
    articles: OptionalArticles = None,
    keywords: OptionalKeywords = None,
    clicks: OptionalClicks = None,
    edits: OptionalEdits = None,
    # Not --out, which a settings file may have set for a command that is meant to write.
    write: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write one file's records as they were read, as JSON Lines."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if any record is refused.")
    ] = False,
    reading: Reading,
) -> None:
    """Check input files, and say how they are read.

    Lists every refused record with its line and cause. Fails if a file has nothing usable.
    """
    from sakuin.events import to_json
    from sakuin.events.values import shown
    from sakuin.files import atomic_write
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    given = [path for path in (articles, keywords, clicks, edits) if path]
    if not given:
        raise ConfigError("Give a file to check: --articles, --keywords, --clicks or --edits.")
    if write and len(given) > 1:
        raise ConfigError("--write takes the records of one file. Give only that file.")
    with open_inputs(reading, out=write, every_refusal=True) as inputs:
        records = chain(
            inputs.articles(articles),
            inputs.keywords(keywords),
            inputs.clicks(clicks),
            inputs.edits(edits),
        )
        if write:
            with atomic_write(write) as file:
                file.writelines(to_json(record) + b"\n" for record in records)
        else:
            deque(records, maxlen=0)
    for _, name, report in inputs.reports:
        form = ", ".join(filter(None, (report.format, report.encoding)))
        ignored = f" Ignored: {shown(report.unused)}." if report.unused else ""
        say(f"{name} ({form}) has {', '.join(report.columns) or 'no records'}.{ignored}", "dim")
    if strict and (refused := sum(report.refused for _, _, report in inputs.reports)):
        raise DataError(f"Records were refused: {refused:,} in all.")
