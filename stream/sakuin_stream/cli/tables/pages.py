"""Listings as tables for the terminal."""

from collections.abc import Iterable

from rich import box
from rich.table import Column, Table
from rich.text import Text

from sakuin.events import Listing
from sakuin_stream.cli.output import printable

REASON_STYLES = {"mention": "green", "similar": "cyan", "pin": "magenta"}


def page_table(listing: Listing, limit: int | None = None) -> Table:
    """One keyword's page, or its first `limit` articles."""
    items = listing.items[:limit]
    rest = len(listing.items) - len(items)
    table = Table(
        Column("#", justify="right"),
        Column("Score", justify="right"),
        Column("Reason", no_wrap=True),
        Column("Published", no_wrap=True),
        Column("Id", overflow="fold"),
        Column("Title", overflow="fold"),
        title=Text(printable(listing.keyword), "bold"),
        caption=f"and {rest:,} more" if rest else None if items else "No articles yet",
        title_justify="left",
        caption_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for rank, item in enumerate(items, 1):
        table.add_row(
            str(rank),
            f"{item.score:.2f}",
            Text(item.reason, REASON_STYLES.get(item.reason, "")),
            f"{item.published_at:%Y-%m-%d}" if item.published_at else "",
            Text(printable(item.id)),
            Text(printable(item.title)),
        )
    return table


def overview_table(listings: Iterable[Listing]) -> Table:
    """One row for each keyword."""
    table = Table(
        Column("Keyword", overflow="fold"),
        Column("Articles", justify="right"),
        Column("First on the page", overflow="fold"),
        box=box.SIMPLE_HEAD,
    )
    for listing in listings:
        first = (listing.items[0].title or listing.items[0].id) if listing.items else ""
        table.add_row(
            Text(printable(listing.keyword)), str(len(listing.items)), Text(printable(first))
        )
    return table
