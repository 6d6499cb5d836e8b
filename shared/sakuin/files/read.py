"""One reader for every command and for the Python API."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import Article, Click, Edit, Keyword, ReadOptions, RecordParser
from sakuin.events.columns import plain_name
from sakuin.events.options import DEFAULT_OPTIONS
from sakuin.events.parse import KINDS, R
from sakuin.events.values import shown
from sakuin.files.formats import cut
from sakuin.files.opening import open_input
from sakuin.files.report import Report

# A path, "-" for standard input, or records, dicts or (for keywords) strings.
Source: TypeAlias = str | os.PathLike[str] | Iterable[object]

_PROGRESS_EVERY = 256
# Several kinds of record have these, so a bare `--field type=...` may be meant for another.
_SHARED_FIELDS = ("type", "keyword", "deleted")


def read_articles(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[Article]:
    return read_records(Article, source, options, report)


def read_clicks(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[Click]:
    return read_records(Click, source, options, report)


def read_keywords(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[Keyword]:
    return read_records(Keyword, source, options, report)


def read_edits(
    source: Source, options: ReadOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[Edit]:
    return read_records(Edit, source, options, report)


def read_records(
    record: type[R],
    source: Source,
    options: ReadOptions = DEFAULT_OPTIONS,
    report: Report | None = None,
) -> Iterator[R]:
    """Stream the records of a source. A bad one goes to the report, and the rest go on.

    Raises DataError if the source as a whole cannot be read, or nothing in it was usable.
    """
    report = report or Report()
    if isinstance(source, str | os.PathLike):
        return _read_file(record, Path(source), options, report)
    return _read_objects(record, source, options, report)


def _read_objects(
    record: type[R], objects: Iterable[object], options: ReadOptions, report: Report
) -> Iterator[R]:
    if hasattr(objects, "to_dict"):  # iterating over a data frame gives its column names
        objects = objects.to_dict("records") if hasattr(objects, "columns") else objects
    parser = RecordParser(record, options)
    yield from _parsed(enumerate(objects, 1), parser.from_object, f"{parser.kind}, item", report)
    _check_outcome(parser, f"the {parser.kind} given", report)


def _read_file(record: type[R], path: Path, options: ReadOptions, report: Report) -> Iterator[R]:
    with open_input(path) as opened:
        try:
            found = cut(opened, KINDS[record], options, report)
            parser = RecordParser(record, options, cells=found.form == "cells")
            parse = parser.from_row if found.form == "cells" else parser.from_json
            for parsed in _parsed(found.pieces, parse, f"{opened.name}, line", report):
                if not report.taken % _PROGRESS_EVERY:
                    report.on_progress(opened.position(), opened.size)
                    if record is Keyword and report.taken > limits.KEYWORDS:
                        break
                yield parsed
            if record is Keyword and report.taken + report.refused > limits.KEYWORDS:
                raise DataError(f"there are more keywords than the limit of {limits.KEYWORDS:,}.")
        except DataError as error:
            raise DataError(f"{opened.name}: {error}") from None
    # A site with no clicks or edits yet has an empty file of them.
    if not report.taken + report.refused and record in (Article, Keyword):
        raise DataError(f"{opened.name} holds no {parser.kind}.")
    _check_outcome(parser, opened.name, report)


def _parsed(
    pieces: Iterable[tuple[int, Any]], parse: Callable[[Any], R], place: str, report: Report
) -> Iterator[R]:
    for number, piece in pieces:
        try:
            if isinstance(piece, DataError):
                raise piece
            parsed = parse(piece)
        except DataError as error:
            report.refuse(f"{place} {number}", str(error))
        else:
            report.taken += 1
            yield parsed


def _check_outcome(parser: RecordParser[R], name: str, report: Report) -> None:
    """Catch what no single record shows, such as a body that sat in an unknown column."""
    report.columns = parser.columns
    if not report.taken:
        if report.first_refusal:
            raise DataError(f"Nothing in {name} was usable. {report.first_refusal}.")
        return
    unused = shown(list(parser.unused))
    for field, column in parser.chosen.items():
        is_meant = field not in _SHARED_FIELDS and (parser.kind, field) != ("edits", "id")
        is_meant |= f"{parser.kind}.{field}" in parser.options.fields
        if is_meant and plain_name(parser.columns.get(field, "")) != plain_name(column):
            raise DataError(f"{name} has no column {column!r} for {field}. It has {unused}.")
    if parser.record is Article and parser.unused and "body" not in parser.columns:
        advice = f"Name it with --field body=COLUMN, if it is among {unused}."
        if not parser.columns.keys() & {"title", "deleted"}:
            raise DataError(f"{name} has no column for title or body. {advice}")
        report.notes.append(f"No column holds the body. {advice}")
    if parser.assumed_zone and parser.options.timezone is None:
        report.notes.append("Dates with no zone were read as UTC. If they are not, set --timezone.")
