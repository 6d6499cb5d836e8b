"""Telling what form a file has, and cutting it into records that are still to be parsed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import Kind, ReadOptions
from sakuin.files.delimited import DELIMITERS, delimited_rows
from sakuin.files.json_values import json_values
from sakuin.files.opening import UNDECODABLE, Opened, as_text, numbered_lines, undecodable
from sakuin.files.report import Report
from sakuin.files.tables import (
    HEADER_ROWS,
    Header,
    Row,
    find_header,
    named_rows,
    no_header,
    with_synonym_lists,
)
from sakuin.files.workbook import sheets

_JSON_ARRAY = re.compile(r'\s*(\[\s*[{"\]]|\{\s*\n)')
_JSON_LINE = re.compile(r'^\s*\{\s*["}]', re.MULTILINE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_Lines = Iterator[tuple[int, str | DataError]]


@dataclass(frozen=True)
class Pieces:
    """A file's records, each with its line: JSON text, or cells by column name."""

    form: Literal["json", "cells"]
    pieces: Iterable[tuple[int, Any]]


def cut(opened: Opened, kind: Kind, options: ReadOptions, report: Report) -> Pieces:
    """The content decides the form. A file's name only settles doubtful cases."""
    chosen = options.chosen_columns(kind)
    if opened.head.startswith(b"PK\x03\x04"):
        return Pieces("cells", _from_workbook(opened, kind, chosen, report))
    text = as_text(opened, options.encoding)
    report.encoding = text.encoding
    start = opened.head[:20_000].decode(text.encoding, "ignore").lstrip("\ufeff")
    start = start.replace("\r", "\n")
    if _JSON_ARRAY.match(start):
        report.format = "JSON"
        return Pieces("json", _decoded(json_values(text), text.encoding))
    lines = numbered_lines(text)
    is_table = opened.suffix in _TABLE_SUFFIXES
    has_json = _JSON_LINE.match(start) if is_table else _JSON_LINE.search(start)
    if has_json or opened.suffix in (".json", ".jsonl", ".ndjson"):
        report.format = "JSON Lines"
        return Pieces("json", _decoded(lines, text.encoding))
    return Pieces("cells", _from_lines(lines, kind, chosen, report, is_table))


def _decoded(lines: _Lines, encoding: str) -> _Lines:
    """Drop blank lines, and refuse those with bytes that did not decode."""
    for numbered in lines:
        line = numbered[1]
        if isinstance(line, DataError) or not (UNDECODABLE in line or line.isspace()):
            yield numbered
        elif UNDECODABLE in line:
            yield numbered[0], undecodable(encoding)


def _from_lines(
    lines: _Lines, kind: Kind, chosen: Mapping[str, str], report: Report, is_table: bool
) -> Iterable[tuple[int, Any]]:
    top = list(islice(lines, HEADER_ROWS))
    lines = chain(top, lines)
    # A header is short, and the beginning of a row is enough to tell that it is none.
    top = [(n, line[:20_000]) for n, line in top if isinstance(line, str) and line.strip()]
    if not top:
        return _decoded(lines, report.encoding)
    readings = {d: list(delimited_rows(top, d)) for d in DELIMITERS}
    headers = {
        d: found for d, rows in readings.items() if (found := find_header(rows, kind, chosen))
    }
    if headers:
        delimiter = max(headers, key=lambda d: (len(headers[d].columns), len(headers[d].names)))
        header = headers[delimiter]
        if len(header.names) > 1:
            report.format = DELIMITERS[delimiter]
            rows = _decoded_rows(delimited_rows(lines, delimiter), report.encoding)
            return _under(header, rows, kind, report)
        lines = islice(lines, header.line, None)
    elif kind != "keywords" or any(_is_wide(rows) for rows in readings.values()):
        raise no_header(chain(*readings.values()), kind)
    report.format = "one keyword a line"
    return _one_a_line(_decoded(lines, report.encoding), quoted=is_table)


def _from_workbook(
    opened: Opened, kind: Kind, chosen: Mapping[str, str], report: Report
) -> Iterable[tuple[int, Any]]:
    """Read the first sheet with a header, or else the first with a bare list of keywords."""
    tops = [(name, list(islice(rows, HEADER_ROWS)), rows) for name, rows in sheets(opened)]
    tops = [(name, top, rows) for name, top, rows in tops if any(any(row) for _, row in top)]
    if not tops:
        return ()
    headed = [(find_header(top, kind, chosen), name, top, rows) for name, top, rows in tops]
    header, name, top, rows = next((sheet for sheet in headed if sheet[0]), headed[0])
    report.format = "xlsx"
    if len(tops) > 1:
        report.notes.append(f"Of {len(tops)} sheets, only {name!r} was read.")
    if header is None:
        if kind != "keywords" or _is_wide(top):
            raise no_header(top, kind)
        cells = ((n, cell) for n, row in chain(top, rows) for cell in row if str(cell).strip())
        return ((n, {"keyword": cell}) for n, cell in cells)
    # A sheet's cells cannot slip into the wrong column, so rows of any width are sound.
    width = len(header.names)
    fitted = ((n, (row + [""] * width)[:width]) for n, row in chain(top, rows))
    return _under(header, fitted, kind, report)


def _under(
    header: Header, rows: Iterable[Row], kind: Kind, report: Report
) -> Iterable[tuple[int, Any]]:
    if header.line > 1:
        report.notes.append(f"Line {header.line} was taken as the header, and those above skipped.")
    named = named_rows(rows, header)
    if kind != "keywords":
        return named
    return with_synonym_lists(list(islice(named, limits.KEYWORDS + 1)), header)


def _decoded_rows(
    rows: Iterable[tuple[int, list[str] | DataError]], encoding: str
) -> Iterator[Row]:
    for line, cells in rows:
        is_spoilt = isinstance(cells, list) and UNDECODABLE in "".join(cells)
        yield line, undecodable(encoding) if is_spoilt else cells


def _one_a_line(lines: _Lines, *, quoted: bool) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        if isinstance(line, DataError):
            yield number, line
            continue
        keyword = line.strip().rstrip(",;") if quoted else line.strip()
        if len(keyword) > 1 and keyword[0] == keyword[-1] == '"':
            keyword = keyword[1:-1].replace('""', '"')
        if "\t" in keyword:
            yield number, DataError("has several columns. Add a header: keyword, type, synonyms")
        elif keyword and not keyword.startswith("# "):
            yield number, {"keyword": keyword}


def _is_wide(rows: Iterable[Row]) -> bool:
    """Whether most rows have several cells, unlike a list in which a few names hold a comma."""
    cells = (row for _, row in rows if not isinstance(row, DataError))
    widths = [width for row in cells if (width := sum(bool(str(c).strip()) for c in row))]
    return sum(width > 1 for width in widths) > max(1, len(widths) / 2)
