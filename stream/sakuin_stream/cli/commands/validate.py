from collections import deque
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from sakuin.errors import ConfigError, DataError
from sakuin_stream.cli.options import (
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
    out: Annotated[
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
    from sakuin.files import atomic_write
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    given = [path for path in (articles, keywords, clicks, edits) if path]
    if not given:
        raise ConfigError("Give a file to check: --articles, --keywords, --clicks or --edits.")
    if out and len(given) > 1:
        raise ConfigError("--out takes the records of one file. Give only that file.")
    with open_inputs(reading, out=out, every_refusal=True) as inputs:
        records = chain(
            inputs.articles(articles),
            inputs.keywords(keywords),
            inputs.clicks(clicks),
            inputs.edits(edits),
        )
        if out:
            with atomic_write(out) as file:
                file.writelines(to_json(record) + b"\n" for record in records)
        else:
            deque(records, maxlen=0)
    for _, path, report in inputs.reports:
        form = ", ".join(filter(None, (report.format, report.encoding)))
        fields = (
            f if f == column else f"{f} from {column}" for f, column in report.columns.items()
        )
        say(f"{path} is {form}, with {', '.join(fields) or 'no records'}.", "dim")
    if strict and (refused := sum(report.refused for _, _, report in inputs.reports)):
        raise DataError(f"Records were refused: {refused:,} in all.")
