"""Lists of dataclasses, whose fields are the columns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rich import box
from rich.table import Column, Table

from sakuin_stream.cli.output import out, printable


def show_records(sections: Mapping[str, Sequence[Any]]) -> None:
    for name, records in sections.items():
        if not records:
            out.print(f"No {name} were found.")
            continue
        columns = (
            Column(field.title(), justify=_side(value), overflow="fold")
            for field, value in asdict(records[0]).items()
        )
        table = Table(*columns, box=box.SIMPLE_HEAD)
        for record in records:
            table.add_row(*(printable(_cell(value)) for value in asdict(record).values()))
        out.print(table)


def _side(value: object) -> Any:
    return "right" if isinstance(value, int | float) else "left"


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
