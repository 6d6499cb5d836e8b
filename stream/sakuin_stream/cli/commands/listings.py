import sys
from collections.abc import Callable
from typing import Annotated

import typer

from sakuin.errors import DataError
from sakuin_stream.cli.options.broker import Broker
from sakuin_stream.cli.options.common import AsJson
from sakuin_stream.kafka.cluster import Cluster


def listings(
    keyword: Annotated[str | None, typer.Argument(help="Show only this keyword's page.")] = None,
    *,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on printing pages as they change.")
    ] = False,
    as_json: AsJson = False,
    broker: Broker,
) -> None:
    """Print the published listings: JSON Lines when piped, a table at a terminal."""
    from sakuin.text import keyword_key

    wanted = None if keyword is None else keyword_key(keyword)

    def chosen(name: str) -> bool:
        return wanted is None or keyword_key(name) == wanted

    as_json = as_json or not sys.stdout.isatty()
    if follow:
        _follow(broker.cluster(), chosen, as_json)
    else:
        _print_current(broker.cluster(), keyword, chosen, as_json)


def _print_current(
    cluster: Cluster, keyword: str | None, chosen: Callable[[str], bool], as_json: bool
) -> None:
    from difflib import get_close_matches

    from sakuin.events import parse_listing
    from sakuin_stream.cli.output import out, say
    from sakuin_stream.cli.tables.pages import overview_table, page_table
    from sakuin_stream.kafka import read_listings

    published = read_listings(cluster)
    values = [value for name, value in published.items() if chosen(name)]
    if not published:
        say(f"{cluster.topics.listings} is empty. Is a worker running? See `sakuin status`.")
    if keyword is not None and not values:
        near = "".join(f" Did you mean {n!r}?" for n in get_close_matches(keyword, published, 1))
        raise DataError(f"There is no listing for {keyword!r}.{near}")
    if as_json:
        sys.stdout.buffer.writelines(value + b"\n" for value in values)
        sys.stdout.buffer.flush()
    elif keyword is not None:
        out.print(page_table(parse_listing(values[0])))
    elif values:
        out.print(overview_table(map(parse_listing, values)))


def _follow(cluster: Cluster, chosen: Callable[[str], bool], as_json: bool) -> None:
    from sakuin.events import parse_listing, to_json
    from sakuin_stream.cli.output import out, printable
    from sakuin_stream.cli.tables.pages import page_table
    from sakuin_stream.kafka import follow_listings

    for name, value in follow_listings(cluster):
        if not chosen(name):
            continue
        if as_json:
            sys.stdout.buffer.write((value or to_json({"keyword": name, "deleted": True})) + b"\n")
            sys.stdout.buffer.flush()
        elif value:
            out.print(page_table(parse_listing(value), limit=10))
        else:
            out.print(f"{printable(name)} is no longer a keyword.")
