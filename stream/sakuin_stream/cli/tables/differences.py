"""What a new model would change."""

from collections.abc import Iterable

from rich import box
from rich.table import Column, Table
from rich.text import Text

from sakuin_stream.cli.differences import Difference, Place
from sakuin_stream.cli.output import printable


def summary_table(differences: Iterable[Difference]) -> Table:
    """One row for each page, those that would lose most first."""
    table = Table(
        Column("Keyword", overflow="fold"),
        "Page",
        *(Column(heading, justify="right") for heading in ("Kept", "In", "Out")),
        Column("Best newcomer", overflow="fold"),
        box=box.SIMPLE_HEAD,
    )
    for each in sorted(differences, key=lambda each: (-len(each.left), -len(each.entered))):
        counts = each.kept, len(each.entered), len(each.left)
        best = _name(each.entered[0]) if each.entered else ""
        table.add_row(Text(printable(each.keyword)), each.change, *map(str, counts), best)
    return table


def detail_table(difference: Difference) -> Table:
    """Every article that would enter, move on or leave one page."""
    table = Table(
        Column("Was", justify="right"),
        Column("Now", justify="right"),
        Column("Article", overflow="fold"),
        title=Text(printable(difference.keyword), "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
    )
    shown = sorted(difference.entered + difference.moved, key=lambda place: place.new or 0)
    for place in *shown, *difference.left:
        style = "green" if not place.old else "red" if not place.new else None
        table.add_row(str(place.old or "new"), str(place.new or "out"), _name(place), style=style)
    return table


def _name(place: Place) -> Text:
    return Text(printable(place.title or place.id))
