"""Mistakes that no single record shows, such as a body that sits in a column of unknown name."""

from collections.abc import Iterable
from typing import Any

from sakuin.errors import DataError
from sakuin.events import RecordParser
from sakuin.events.columns import plain_name
from sakuin.events.parse import ZONE_WARNING
from sakuin.events.values import shown
from sakuin.files.report import Report

# Every record has these, so the first few show whether they were found.
_ESSENTIAL = ("id", "title", "body", "user_id", "item_id")
# Several kinds of record have these, so a bare `--field type=...` may be meant for another.
_SHARED = ("type", "keyword", "deleted", "by", "at")


def check_start(parser: RecordParser[Any]) -> None:
    """Fail before any record is used, if the first ones show that all would be misread."""
    if not parser.columns or _only_removals(parser):
        return
    _check_chosen(parser, _ESSENTIAL)
    if parser.kind == "articles" and parser.unused and not {"title", "body"} & {*parser.columns}:
        raise DataError(f"no column holds a title or a body. {_body_advice(parser)}")


def check_end(parser: RecordParser[Any], report: Report) -> None:
    """Fail if nothing was usable, and note what was assumed."""
    report.columns, report.unused = parser.columns, list(parser.unused)
    if not report.taken:
        if refusal := report.first_refusal:
            raise DataError(f"nothing was usable, starting with {refusal}.")
        return
    if _only_removals(parser):
        return
    _check_chosen(parser, parser.chosen)
    if parser.kind == "articles" and parser.unused and "body" not in parser.columns:
        report.notes.append(f"No column holds the body. {_body_advice(parser)}")
    if parser.assumed_zone:
        report.notes.append(ZONE_WARNING)


def _check_chosen(parser: RecordParser[Any], fields: Iterable[str]) -> None:
    for field in fields:
        column = parser.chosen.get(field)
        is_shared = field in _SHARED or (parser.kind, field) == ("edits", "id")
        is_meant = not is_shared or f"{parser.kind}.{field}" in parser.options.fields
        if column and is_meant and plain_name(parser.columns.get(field, "")) != plain_name(column):
            found = shown([*parser.columns.values(), *parser.unused])
            raise DataError(f"there is no column {column!r} for --field {field}, among {found}.")


def _only_removals(parser: RecordParser[Any]) -> bool:
    fields = parser.columns.keys()
    return "deleted" in fields and fields <= {"id", "deleted", "updated_at"} and not parser.unused


def _body_advice(parser: RecordParser[Any]) -> str:
    return f"Name it with --field body=COLUMN, if it is among {shown(list(parser.unused))}."
