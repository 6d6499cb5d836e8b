"""One reader for every command and for the Python API."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from sakuin.errors import DataError
from sakuin.events import Article, Click, Edit, Keyword, ReadOptions, RecordParser
from sakuin.events.options import DEFAULT_OPTIONS
from sakuin.events.parse import KINDS, Input
from sakuin.files.formats import cut
from sakuin.files.keywords import all_keywords, with_one_spelling_of_types
from sakuin.files.opening import input_name, open_input
from sakuin.files.outcome import check_end, check_start
from sakuin.files.report import Report

# A path, "-" for standard input, or records, dicts or (for keywords) strings.
type Source = str | os.PathLike[str] | Iterable[object]

_Pieces = Iterable[tuple[int, Any]]

_READ_AHEAD = 32
_PROGRESS_EVERY = 256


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


def read_records[R: Input](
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


def _read_objects[R: Input](
    record: type[R], objects: Any, options: ReadOptions, report: Report
) -> Iterator[R]:
    if isinstance(objects, Mapping | record):
        objects = [objects]
    elif hasattr(objects, "columns") and hasattr(objects, "to_dict"):
        objects = objects.to_dict("records")  # iterating over a data frame gives its column names
    parser = RecordParser(record, options)
    place = f"{parser.kind}, item"
    # Errors are not renamed here: those that the iterable raises already say where they are from.
    yield from _records(record, enumerate(objects, 1), parser.from_object, place, report)
    with _about(f"The {parser.kind} given"):
        check_start(parser)
        check_end(parser, report)


def _read_file[R: Input](
    record: type[R], path: Path, options: ReadOptions, report: Report
) -> Iterator[R]:
    name = input_name(path)
    with _about(name), open_input(path) as opened:
        found = cut(opened, KINDS[record], options, report)
        parser = RecordParser(record, options, cells=found.are_cells)
        parse = parser.from_row if found.are_cells else parser.from_json
        records = _records(record, found.pieces, parse, f"{name}, line", report)
        first = list(islice(records, _READ_AHEAD))
        check_start(parser)
        yield from first
        for parsed in records:
            if not report.taken % _PROGRESS_EVERY:
                report.on_progress(opened.position(), opened.size)
            yield parsed
        check_end(parser, report)
        # A site with no clicks or edits yet has an empty file of them.
        if not first and record in (Article, Keyword):
            raise DataError(f"it holds no {parser.kind}.")


def _records[R: Input](
    record: type[R], pieces: _Pieces, parse: Callable[[Any], Any], place: str, report: Report
) -> Iterator[Any]:
    """Keywords are few, and are judged together. All else streams."""
    if record is not Keyword:
        return _parsed(pieces, parse, place, report)
    keywords = list(_parsed(all_keywords(pieces), parse, place, report))
    return iter(with_one_spelling_of_types(keywords, report))


def _parsed[R: Input](
    pieces: _Pieces, parse: Callable[[Any], R], place: str, report: Report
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


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
