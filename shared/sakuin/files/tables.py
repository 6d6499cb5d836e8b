"""From the rows of a table to named fields: finding the header, and the rows under it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sakuin.errors import DataError
from sakuin.events.columns import REQUIRED, USUAL_NAMES, Kind, find_columns, plain_name
from sakuin.events.values import shown, split_synonyms

HEADER_ROWS = 50  # how far down a header is looked for

Row = tuple[int, Sequence[Any] | DataError]
NamedRow = tuple[int, dict[str, Any] | DataError]


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    columns: Mapping[str, str]  # field -> name


def find_header(rows: Iterable[Row], kind: Kind, chosen: Mapping[str, str]) -> Header | None:
    """The row that names the most fields, if it names those that a record needs."""
    best = None
    is_first = True
    for line, cells in rows:
        if isinstance(cells, DataError) or not (filled := _filled(cells)):
            continue
        names = [str(cell).strip() for cell in cells]
        columns = find_columns(kind, names, chosen)
        # In a bare list, "name" or "tag" is a keyword like any other.
        is_header = len(filled) > 1 or _heads_a_list(str(filled[0]), chosen, is_first, line)
        is_better = best is None or len(columns) > len(best.columns)
        if is_header and is_better and all(field in columns for field in REQUIRED[kind]):
            best = Header(line, names, columns)
        is_first = False
    return best


def no_header(rows: Iterable[Row], kind: Kind) -> DataError:
    tables = (_filled(cells) for _, cells in rows if not isinstance(cells, DataError))
    widest = max(tables, key=len, default=[])
    needed = REQUIRED[kind]
    return DataError(
        f"no header row names the column for {' and '.join(needed)} (found {shown(widest)}). "
        f"Add a header, or name the column with --field {needed[0]}=COLUMN."
    )


def named_rows(rows: Iterable[Row], header: Header) -> Iterator[NamedRow]:
    """The rows under the header, without empty ones and repeats of the header."""
    names = _distinct(header.names)
    width = len(names)
    for line, cells in rows:
        if line <= header.line:
            continue
        if isinstance(cells, DataError):
            yield line, cells
        elif len(cells) == width and cells[0] and cells[0] != header.names[0]:
            yield line, dict(zip(names, cells, strict=True))
        elif not _filled(cells) or [str(cell).strip() for cell in cells] == header.names:
            continue
        elif _filled(cells[width:]) or (
            len(cells) == 1 < width and "keyword" not in header.columns
        ):
            cause = f"the header has {width} cells and this row {len(cells)}"
            yield (
                line,
                DataError(f"{cause}. Put quotes round a cell with a separator or line break"),
            )
        else:
            yield line, dict(zip(names, [*cells, *[""] * width], strict=False))


def with_synonym_lists(rows: list[NamedRow], header: Header) -> Iterator[NamedRow]:
    """Gather each keyword's synonyms, from one cell, from numbered columns or from several rows.

    The separator is judged over the whole table: a name with a comma in it may stand alone in
    its cell, while other rows show that `|` is what separates names.
    """
    usual = {"synonyms", *USUAL_NAMES["keywords"]["synonyms"].split()}
    columns = [
        name
        for name in _distinct(header.names)
        if name == header.columns.get("synonyms") or plain_name(name).rstrip("0123456789") in usual
    ]
    tables = [row for _, row in rows if isinstance(row, dict)]
    bars_only = len(columns) > 1 or any("|" in str(row[c]) for row in tables for c in columns)
    target = header.columns.get("synonyms", "synonyms")
    known: dict[object, list[object]] = {}
    for row in tables if columns else ():
        # Rows of one keyword share the list, so each ends up with all of its synonyms.
        synonyms = known.setdefault(row[header.columns["keyword"]], [])
        for column in columns:
            found = split_synonyms(str(row.pop(column)), bars_only=bars_only)
            synonyms += filter(None, found)
        row[target] = synonyms
    return iter(rows)


def _heads_a_list(cell: str, chosen: Mapping[str, str], is_first: bool, line: int) -> bool:
    name = plain_name(cell)
    if name == plain_name(chosen.get("keyword", "keyword")):
        return line <= 5 or is_first
    return is_first and name in ("keywords", "キーワード", "用語", "病名", "疾患名")


def _distinct(names: list[str]) -> list[str]:
    """Number repeated names, so that the first of them is the one that is read."""
    return [name if names.index(name) == n else f"{name} {n + 1}" for n, name in enumerate(names)]


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if str(cell).strip()]
