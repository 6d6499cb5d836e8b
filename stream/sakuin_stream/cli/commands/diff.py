import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import ConfigError, DataError
from sakuin_stream.cli.options.broker import OptionalBroker
from sakuin_stream.cli.options.common import AsJson, AsOf, ModelFolder, Reading
from sakuin_stream.cli.options.listing import EventFiles, Ranking

if TYPE_CHECKING:
    from sakuin.events import Listing
    from sakuin_stream.cli.differences import Difference


def diff(
    keyword: Annotated[str | None, typer.Argument(help="Show this page in detail.")] = None,
    *,
    model: ModelFolder,
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The old model's folder, or a file of listings.",
            show_default="the listings published on --broker",
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Compare only each page's first N.")
    ] = None,
    files: EventFiles,
    ranking: Ranking,
    as_of: AsOf = None,
    as_json: AsJson = False,
    reading: Reading,
    broker: OptionalBroker,
) -> None:
    """Show, page by page, what a new model would change. Nothing is published.

    The records come from files or from a replay of the topics. Give the same listing options as
    the workers have.
    """
    from datetime import UTC, datetime

    from sakuin.events import parse_listing
    from sakuin.text import keyword_key
    from sakuin_stream.cli.backfilling import backfilled
    from sakuin_stream.cli.differences import compare, pages
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.kafka import read_listings

    cluster, settings = broker.cluster(), ranking.settings()
    time = reading.time(as_of) or datetime.now(UTC)

    def listed_by(folder: Path) -> Iterator[Listing]:
        with open_inputs(reading) as inputs:
            for page in backfilled(folder, files, cluster, inputs, settings, time):
                yield page.listing()

    if against and against.is_dir():
        if any(path == Path("-") or path.is_fifo() for path in filter(None, vars(files).values())):
            raise ConfigError("Two models read the input twice, so it must be a file, not a pipe.")
        old = pages(listed_by(against), depth)
    elif against:
        old = pages(_saved_listings(against), depth)
    elif cluster:
        old = pages(map(parse_listing, read_listings(cluster).values()), depth)
    else:
        raise ConfigError("Give --against OLD_MODEL, or --broker to compare with the live pages.")
    differences = list(compare(old, pages(listed_by(model), depth)))
    if keyword is not None:
        wanted = keyword_key(keyword)
        differences = [each for each in differences if keyword_key(each.keyword) == wanted]
        if not differences:
            raise DataError(f"There is no listing for {keyword!r}, old or new.")
    _show(differences, as_json or not sys.stdout.isatty(), in_detail=keyword is not None)


def _saved_listings(path: Path) -> Iterator[Listing]:
    from sakuin.events import parse_listing

    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield parse_listing(line)
            except DataError as error:
                raise DataError(
                    f"{path}, line {number}: {error}. --against takes a model's folder, or "
                    "UTF-8 output of `sakuin backfill` or `sakuin listings`."
                ) from None


def _show(differences: list[Difference], as_json: bool, in_detail: bool) -> None:
    from sakuin.events import to_json
    from sakuin_stream.cli.output import out, say
    from sakuin_stream.cli.tables.differences import detail_table, summary_table

    changed = [each for each in differences if each.change != "same"]
    if as_json:
        sys.stdout.buffer.writelines(to_json(each) + b"\n" for each in changed)
        sys.stdout.buffer.flush()
    elif changed:
        out.print(detail_table(changed[0]) if in_detail else summary_table(changed))
    counts = Counter(each.change for each in differences)
    kept = sum(each.kept for each in differences)
    listed = kept + sum(len(each.left) for each in differences)
    say(
        f"Pages: {', '.join(f'{n:,} {change}' for change, n in counts.most_common()) or 'none'}. "
        f"{kept:,} of the {listed:,} articles listed before would stay on their pages."
    )
