"""The forms that only keywords come in: a bare list, and a table of synonyms."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import Keyword
from sakuin.events.columns import USUAL_NAMES, plain_name
from sakuin.events.values import is_blank, shown, split_synonyms
from sakuin.files.opening import Line
from sakuin.files.report import Report
from sakuin.files.tables import Header, NamedRow, Row, filled, is_remark
from sakuin.text import keyword_key

_SYNONYM_COLUMNS = {"synonyms", *USUAL_NAMES["keywords"]["synonyms"].split()}


def all_keywords[T](rows: Iterable[T]) -> list[T]:
    """Counted before any is used, so that too long a list is refused at once and whole."""
    found = list(islice(rows, limits.KEYWORDS + 1))
    if len(found) > limits.KEYWORDS:
        raise DataError(f"there are more keywords than the limit of {limits.KEYWORDS:,}.")
    return found


def is_bare_list(rows: Iterable[Row]) -> bool:
    """Whether these rows are names, a few of which may hold a comma, and not a table."""
    cells = (row for _, row in rows if not isinstance(row, DataError))
    widths = [len(found) for row in cells if (found := filled(row))]
    if len(widths) == 1:
        return widths[0] <= 2
    return sum(width > 1 for width in widths) <= len(widths) / 2


def one_a_line(lines: Iterable[Line], *, is_csv: bool) -> Iterator[NamedRow]:
    for number, line in lines:
        if isinstance(line, DataError):
            yield number, line
            continue
        keyword = line.strip().rstrip(",;") if is_csv else line.strip()
        if len(keyword) > 1 and keyword[0] == keyword[-1] == '"':
            keyword = keyword[1:-1].replace('""', '"')
        if "\t" in keyword:
            yield number, DataError("has several columns. Add a header: keyword, type, synonyms")
        elif keyword and not is_remark(keyword):
            yield number, {"keyword": keyword}


def with_synonyms(rows: Iterable[NamedRow], header: Header) -> list[NamedRow]:
    """Gather each keyword's synonyms, from one cell, from numbered columns or from several rows.

    The separator is judged over the whole table: a name with a comma in it may stand alone in
    its cell, while other rows show that `|` is what separates names.
    """
    rows = all_keywords(rows)
    good = [row for _, row in rows if isinstance(row, dict)]
    target = header.columns.get("synonyms", "synonyms")
    columns = [
        name
        for name in header.names
        if name == target or plain_name(name).rstrip("0123456789") in _SYNONYM_COLUMNS
    ]
    bars_only = len(columns) > 1 or any("|" in str(row[c]) for row in good for c in columns)
    by_keyword: dict[str, list[dict[str, Any]]] = {}
    for row in good:
        if columns:
            cells = [str(row.pop(column)) for column in columns]
            row[target] = [s for cell in cells for s in split_synonyms(cell, bars_only=bars_only)]
        name = str(row[header.columns["keyword"]])[: limits.KEYWORD_CHARACTERS + 1]
        by_keyword.setdefault(keyword_key(name), []).append(row)
    for same in by_keyword.values():
        if len(same) > 1:
            _gather_in_last(same, target if columns else None, header.columns.get("type"))
    return rows


def with_one_spelling_of_types(keywords: list[Keyword], report: Report) -> list[Keyword]:
    """`Drug` among many `drug`s is a slip, and would otherwise be a type of its own."""
    counts = Counter(keyword.type for keyword in keywords if keyword.type)
    commonest: dict[str, str] = {}
    slips: dict[str | None, str] = {}
    for written, _ in counts.most_common():
        usual = commonest.setdefault(keyword_key(written).rstrip(".。"), written)
        if usual != written:
            slips[written] = usual
    if slips:
        report.notes.append(f"Types were respelled like their commonest form: {shown(slips)}.")
    return [replace(k, type=slips[k.type]) if k.type in slips else k for k in keywords]


def _gather_in_last(rows: list[dict[str, Any]], synonyms: str | None, type_: str | None) -> None:
    """A keyword's last record replaces those before it, so it must say all that they do."""
    if synonyms:
        rows[-1][synonyms] = list(dict.fromkeys(name for row in rows for name in row[synonyms]))
    if type_:
        rows[-1][type_] = next((r[type_] for r in reversed(rows) if not is_blank(r[type_])), "")
