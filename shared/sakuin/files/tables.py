"""From the rows of a table to named fields: finding the header, and the rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sakuin.errors import DataError
from sakuin.events.columns import REQUIRED, Kind, find_columns, plain_name
from sakuin.events.values import shown

HEADER_ROWS = 50  # how far down a header is looked for

Row = tuple[int, Sequence[Any] | DataError]
NamedRow = tuple[int, dict[str, Any] | DataError]

# In a bare list, "name" or "tag" is a keyword like any other. These head one.
_LIST_HEADINGS = ("keyword", "keywords", "キーワード", "用語", "病名", "疾患名")


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    columns: Mapping[str, str]  # field -> name

    @property
    def names(self) -> list[str]:
        """Repeated names are numbered, so that the first of them is the one that is read."""
        seen: Counter[str] = Counter()
        names = []
        for cell in self.cells:
            seen[cell] += 1
            names.append(cell if seen[cell] == 1 else f"{cell} {seen[cell]}")
        return names


def find_header(rows: Iterable[Row], kind: Kind, chosen: Mapping[str, str]) -> Header | None:
    """The row that names the most fields, if it names those that a record needs."""
    best = None
    above = 0  # rows with something in them
    for line, row in rows:
        if isinstance(row, DataError) or not (written := filled(row)):
            continue
        cells = [str(cell).strip() for cell in row]
        columns = find_columns(kind, cells, chosen)
        is_header = len(written) > 1 or _heads_a_list(str(written[0]), chosen, above)
        is_better = best is None or len(columns) > len(best.columns)
        if is_header and is_better and all(field in columns for field in REQUIRED[kind]):
            best = Header(line, cells, columns)
        above += not is_remark(str(written[0]))
    return best


def no_header(rows: Iterable[Row], kind: Kind, chosen: Mapping[str, str]) -> DataError:
    tables = [filled(cells) for _, cells in rows if not isinstance(cells, DataError)]
    likeliest = max(
        tables, key=lambda row: (len(find_columns(kind, row, chosen)), len(row) > 1), default=[]
    )
    found = find_columns(kind, likeliest, chosen)
    field = min(REQUIRED[kind], key=lambda field: field in found)
    advice = f"Add a header, or name the column with --field {field}=COLUMN."
    if kind == "keywords":
        advice += " If each line is one keyword, make the first line `keyword`."
    return DataError(f"no header names a column for {field} (found {shown(likeliest)}). {advice}")


def named_rows(rows: Iterable[Row], header: Header, kind: Kind) -> Iterator[NamedRow]:
    """The rows under the header, without empty ones, remarks and repeats of the header."""
    names = header.names
    width, top, first = len(names), header.line, names[0]
    # A row may stop early, as typed ones do, but not before its id and its text.
    needed = [header.columns.get(field) for field in (*REQUIRED[kind], "title", "body")]
    least = 1 + max(names.index(name) for name in needed if name)
    for line, cells in rows:
        if line <= top:
            continue
        if isinstance(cells, DataError):
            yield line, cells
        elif len(cells) == width and cells[0] and cells[0] != first:
            yield line, dict(zip(names, cells, strict=True))
        elif _holds_no_record(cells, header):
            continue
        elif len(cells) < least or filled(cells[width:]):
            advice = "Put quotes round a cell that holds a separator or a line break"
            yield line, DataError(f"the header has {width} cells, this row {len(cells)}. {advice}")
        else:
            yield line, dict(zip(names, [*cells, *[""] * width], strict=False))


def filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if str(cell).strip()]


def is_remark(line: str) -> bool:
    """A comment, or the fence of a list copied from Markdown. `#hashtag` is neither."""
    return line.startswith(("# ", "```"))


def _holds_no_record(cells: Sequence[Any], header: Header) -> bool:
    texts = [str(cell).strip() for cell in cells]
    return not any(texts) or texts == header.cells or (len(texts) == 1 and is_remark(texts[0]))


def _heads_a_list(cell: str, chosen: Mapping[str, str], rows_above: int) -> bool:
    name = plain_name(cell)
    if name == plain_name(chosen.get("keyword", "keyword")):
        return rows_above <= 3
    return not rows_above and name in _LIST_HEADINGS
