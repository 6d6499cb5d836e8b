"""From a user's JSON or row to a record."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from datetime import datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

import orjson

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import values
from sakuin.events.columns import REQUIRED, Kind, find_columns
from sakuin.events.options import DEFAULT_OPTIONS, ReadOptions
from sakuin.events.records import Article, Click, Edit, Keyword
from sakuin.events.times import in_utc, read_time

R = TypeVar("R", Article, Click, Keyword, Edit)

KINDS: Mapping[type, Kind] = {
    Article: "articles",
    Click: "clicks",
    Keyword: "keywords",
    Edit: "edits",
}

_CLICK_TYPES = dict.fromkeys(("click", "pageview", "page_view", "クリック", "閲覧"), "click")
_CLICK_TYPES |= dict.fromkeys(("impression", "インプレッション", "表示"), "impression")
_ACTIONS = {action: action for action in ("pin", "block", "clear")}
_REMEMBERED_SHAPES = 1_000

# For each field that a record's columns provide: the field, its column, and how to read it.
_Plan = list[tuple[str, str, Callable[[Any], object]]]


class RecordParser(Generic[R]):
    """Reads one kind of record. Column names are worked out once for each set of them."""

    def __init__(
        self, record: type[R], options: ReadOptions = DEFAULT_OPTIONS, *, cells: bool = False
    ) -> None:
        """`cells` says that the values come from a table."""
        self.record: type[R] = record
        self.kind = KINDS[record]
        self.options = options
        self.chosen = options.chosen_columns(self.kind)
        self.columns: dict[str, str] = {}  # field -> the first column that it was read from
        self.unused: dict[str, None] = {}
        self.assumed_zone = False
        self._paths = [name for name in self.chosen.values() if "." in name]
        self._plans: dict[tuple[object, ...], _Plan] = {}
        self._readers: dict[str, Callable[[Any], object]] = {
            **dict.fromkeys(
                ("id", "user_id", "item_id"), values.cell_identifier if cells else values.identifier
            ),
            **dict.fromkeys(("published_at", "updated_at", "ts", "until", "at"), self._time),
            **dict.fromkeys(("source", "url", "by"), values.label),
            **dict.fromkeys(("title", "body"), values.text),
            "keyword": values.keyword if record is Keyword else _optional_keyword,
            "type": _click_type if record is Click else values.label,
            "action": partial(values.choice, choices=_ACTIONS, expected="pin, block or clear"),
            "synonyms": values.synonyms,
            "position": values.position,
            "deleted": values.flag,
        }

    def from_json(self, text: str | bytes) -> R:
        try:
            row = orjson.loads(text)
            if len(text) > 2 * limits.RECORD_NESTING:
                _check_nesting(row)
            return self.from_row(row)
        except (orjson.JSONDecodeError, DataError):
            # orjson rounds long numbers and refuses lone surrogates, NaN and raw tabs.
            return self.from_object(_load_exactly(text))

    def from_object(self, row: object) -> R:
        """Read anything that a Python caller may hand over, ready-made records included."""
        if isinstance(row, self.record):
            row = {field.name: getattr(row, field.name) for field in fields(row)}
        if isinstance(row, Mapping):
            _check_nesting(row := dict(row))
        return self.from_row(_well_formed(row))

    def from_row(self, row: object) -> R:
        """Read a row whose text is known to be well formed."""
        if not isinstance(row, dict):
            if self.record is not Keyword or not isinstance(row, str | int | Decimal):
                raise DataError(f"expected an object with named fields, not {values.shown(row)}")
            row = {"keyword": row}
        for path in self._paths:
            _lift(row, path)
        found: dict[str, Any] = {}
        for field, column, read in self._plans.get(tuple(row)) or self._plan(row):
            try:
                found[field] = read(row[column])
            except DataError as error:
                raise DataError(f"{field} {error}") from None
        if self.record is Article:
            _check_size(len(found.get("title", "")) + len(found.get("body", "")))
        return self.record(**found)

    def _plan(self, row: dict[Any, object]) -> _Plan:
        columns = find_columns(self.kind, row, self.chosen)
        for field in REQUIRED[self.kind]:
            if field not in columns:
                raise DataError(
                    f"there is no {field} among the fields {values.shown(list(row))}. "
                    f"Name its column with --field {field}=COLUMN"
                )
        if len(self._plans) >= _REMEMBERED_SHAPES:
            self._plans.clear()
        if len(self.unused) < _REMEMBERED_SHAPES:
            self.unused |= {str(name): None for name in row if name not in columns.values()}
        self.columns = columns | self.columns
        plan = [(field, column, self._readers[field]) for field, column in columns.items()]
        self._plans[tuple(row)] = plan
        return plan

    def _time(self, value: object) -> datetime | None:
        written = read_time(value, self.options)
        if written is None:
            return None
        if written.tzinfo is None:
            self.assumed_zone = True
        return in_utc(written, self.options.zone)


@lru_cache(maxsize=32)
def parser_for(record: type, options: ReadOptions) -> RecordParser[Any]:
    return RecordParser(record, options)


def parse_article(row: Mapping[str, object], options: ReadOptions = DEFAULT_OPTIONS) -> Article:
    article: Article = parser_for(Article, options).from_object(row)
    return article


def parse_click(row: Mapping[str, object], options: ReadOptions = DEFAULT_OPTIONS) -> Click:
    click: Click = parser_for(Click, options).from_object(row)
    return click


def parse_keyword(
    row: Mapping[str, object] | str, options: ReadOptions = DEFAULT_OPTIONS
) -> Keyword:
    keyword: Keyword = parser_for(Keyword, options).from_object(row)
    return keyword


def parse_edit(row: Mapping[str, object], options: ReadOptions = DEFAULT_OPTIONS) -> Edit:
    edit: Edit = parser_for(Edit, options).from_object(row)
    return edit


def _optional_keyword(value: object) -> str | None:
    return None if values.is_blank(value) else values.keyword(value)


def _click_type(value: object) -> str:
    if value == "click" or values.is_blank(value):
        return "click"
    return values.choice(value, _CLICK_TYPES, "click or impression")


def _load_exactly(text: str | bytes) -> object:
    try:
        decoded = text if isinstance(text, str) else text.decode()
        row = json.loads(
            decoded.lstrip("\ufeff"), parse_int=Decimal, parse_float=Decimal, strict=False
        )
    except UnicodeDecodeError as error:
        raise DataError(f"byte {error.start + 1} is not UTF-8, which JSON must be") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise DataError(f"not valid JSON ({cause} at character {error.pos + 1})") from None
    except ArithmeticError:
        raise DataError("not valid JSON (a number is out of range)") from None
    except RecursionError:
        raise _too_deep() from None
    _check_nesting(row)
    return row


def _check_nesting(value: object) -> None:
    level = [value]
    for _ in range(limits.RECORD_NESTING + 1):
        level = [item for item in level if isinstance(item, dict | list)]
        if not level:
            return
        level = [v for item in level for v in (item.values() if isinstance(item, dict) else item)]  # type: ignore[attr-defined]
    raise _too_deep()


def _too_deep() -> DataError:
    return DataError(f"nested deeper than the limit of {limits.RECORD_NESTING} levels")


def _check_size(characters: int) -> None:
    if characters > limits.ARTICLE_CHARACTERS:
        raise DataError(
            f"title and body have {characters:,} characters, over the limit of "
            f"{limits.ARTICLE_CHARACTERS:,}. Split or shorten the article"
        )


def _well_formed(value: object) -> object:
    if isinstance(value, str):
        return values.well_formed(value)
    if isinstance(value, dict):
        return {key: _well_formed(item) for key, item in value.items()}
    return [_well_formed(item) for item in value] if isinstance(value, list | tuple) else value


def _lift(row: dict[str, object], path: str) -> None:
    """Make the nested value at `content.rendered` a column of that name."""
    value: object = row
    for step in path.split("."):
        if not isinstance(value, dict) or step not in value:
            return
        value = value[step]
    row[path] = value
