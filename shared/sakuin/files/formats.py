"""Telling what form a file has, and cutting it into records that are still to be parsed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import Kind, ReadOptions
from sakuin.files.delimited import DELIMITERS, delimited_rows
from sakuin.files.json_values import REMARK, json_values
from sakuin.files.keywords import is_bare_list, one_a_line, with_synonyms
from sakuin.files.opening import UNDECODABLE, Line, Opened, as_text, numbered_lines, undecodable
from sakuin.files.report import Report
from sakuin.files.tables import (
    HEADER_ROWS,
    Header,
    NamedRow,
    Row,
    filled,
    find_header,
    named_rows,
    no_header,
)
from sakuin.files.workbook import sheets

_SNIFFED = 20_000  # a header is short, and the start of any other line shows that it is none
_JSON_ARRAY = re.compile(rf'(?:\s*+{REMARK})*+\s*(\[\s*[{{"\]]|\{{\s*\n)')
# In the first line or the second, since the first may be damaged.
_JSON_LINES = re.compile(r'\s*+(.*\n\s*+)?\{\s*["}]')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class Pieces:
    """A file's records, each with its line: JSON text, or cells by column name."""

    are_cells: bool
    pieces: Iterable[tuple[int, Any]]


def cut(opened: Opened, kind: Kind, options: ReadOptions, report: Report) -> Pieces:
    """The content decides the form. A file's name only settles doubtful cases."""
    chosen = options.chosen_columns(kind)
    if opened.head.startswith(b"PK\x03\x04"):
        report.format = "xlsx"
        return Pieces(True, _from_workbook(opened, kind, chosen, report))
    # Katakana alone is too uniform for chardet to recognise, and lists of drugs are just that.
    is_names = kind == "keywords" and opened.suffix not in _JSON_SUFFIXES
    text = as_text(opened, options.encoding, "cp932" if is_names else "utf-8")
    report.encoding = text.encoding
    start = opened.head.decode(text.encoding, "ignore").lstrip("\ufeff").replace("\r", "\n")
    if _JSON_ARRAY.match(start):
        report.format = "JSON"
        return Pieces(False, _decoded(json_values(text), text.encoding))
    if _JSON_LINES.match(start) or opened.suffix in _JSON_SUFFIXES:
        report.format = "JSON Lines"
        return Pieces(False, _decoded(numbered_lines(text), text.encoding))
    is_csv = opened.suffix in _TABLE_SUFFIXES
    return Pieces(True, _from_lines(numbered_lines(text), kind, chosen, report, is_csv))


def _from_lines(
    lines: Iterator[Line], kind: Kind, chosen: Mapping[str, str], report: Report, is_csv: bool
) -> Iterable[NamedRow]:
    top = _top(lines)
    lines = chain(top, lines)
    starts = [(n, line[:_SNIFFED]) for n, line in top if isinstance(line, str) and line.strip()]
    readings = {delimiter: list(delimited_rows(starts, delimiter)) for delimiter in DELIMITERS}
    headers = {d: find_header(rows, kind, chosen) for d, rows in readings.items()}
    found = [(d, header) for d, header in headers.items() if header]
    if found:
        delimiter, header = max(found, key=lambda each: (len(each[1].columns), len(each[1].cells)))
        if len(header.cells) > 1:
            report.format = DELIMITERS[delimiter]
            rows = _decoded_rows(delimited_rows(lines, delimiter), report.encoding)
            return _under(header, rows, kind, report)
        _note_skipped(header, report)
        lines = (line for line in lines if line[0] > header.line)
    elif starts and not (kind == "keywords" and all(map(is_bare_list, readings.values()))):
        raise no_header(chain(*readings.values()), kind, chosen)
    report.format = "one keyword a line" if starts else "empty"
    return one_a_line(_decoded(lines, report.encoding), is_csv=is_csv)


def _top(lines: Iterator[Line]) -> list[Line]:
    """The lines in which to look for a header."""
    top: list[Line] = []
    size = 0
    for number, line in lines:
        if isinstance(line, DataError) or top or line.strip():
            top.append((number, line))
            size += len(str(line))
        if len(top) == HEADER_ROWS or size > limits.RECORD_CHARACTERS:
            break
    return top


def _from_workbook(
    opened: Opened, kind: Kind, chosen: Mapping[str, str], report: Report
) -> Iterable[NamedRow]:
    """Read the first sheet with a header, or else the first with a bare list of keywords."""
    tops = [(name, list(islice(rows, HEADER_ROWS)), rows) for name, rows in sheets(opened)]
    headed = [(find_header(top, kind, chosen), name, top, rows) for name, top, rows in tops if top]
    if not headed:
        return ()
    header, name, top, rows = next((sheet for sheet in headed if sheet[0]), headed[0])
    if len(headed) > 1:
        report.notes.append(f"Of {len(headed)} sheets, only {name!r} was read.")
    if header:
        # A sheet's cells cannot slip into the wrong column, so rows of any width are sound.
        width = len(header.cells)
        fitted = ((n, (row + [""] * width)[:width]) for n, row in chain(top, rows))
        return _under(header, fitted, kind, report)
    if kind != "keywords" or any(len(filled(row)) > 1 for _, row in top):
        raise no_header(top, kind, chosen)
    return ((n, {"keyword": cell}) for n, row in chain(top, rows) for cell in filled(row))


def _under(header: Header, rows: Iterable[Row], kind: Kind, report: Report) -> Iterable[NamedRow]:
    _note_skipped(header, report)
    named = named_rows(rows, header, kind)
    return with_synonyms(named, header) if kind == "keywords" else named


def _note_skipped(header: Header, report: Report) -> None:
    if header.line > 1:
        report.notes.append(f"Line {header.line} was taken as the header, and those above skipped.")


def _decoded(lines: Iterable[Line], encoding: str) -> Iterator[Line]:
    """Drop blank lines, and refuse those with bytes that did not decode."""
    for numbered in lines:
        line = numbered[1]
        if isinstance(line, DataError) or not (UNDECODABLE in line or line.isspace()):
            yield numbered
        elif UNDECODABLE in line:
            yield numbered[0], undecodable(encoding)


def _decoded_rows(rows: Iterable[Row], encoding: str) -> Iterator[Row]:
    for line, cells in rows:
        is_spoilt = isinstance(cells, list) and UNDECODABLE in "".join(cells)
        yield line, undecodable(encoding) if is_spoilt else cells
