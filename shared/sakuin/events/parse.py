"""From a user's JSON or row to a record."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import Any

import orjson

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events import values
from sakuin.events.columns import REQUIRED, Kind, find_columns, plain_name
from sakuin.events.loading import as_loaded, check_nesting, load_exactly
from sakuin.events.options import DEFAULT_OPTIONS, ReadOptions
from sakuin.events.records import Article, Click, Edit, Keyword
from sakuin.events.times import in_utc, read_time

type Input = Article | Click | Keyword | Edit

KINDS: Mapping[type, Kind] = {
    Article: "articles",
    Click: "clicks",
    Keyword: "keywords",
    Edit: "edits",
}

ZONE_WARNING = (
    "Dates with no zone were read as UTC. If they are local, set --timezone, or an article dated "
    "in Japanese time waits 9 hours to be listed."
)

_TIMES = ("published_at", "updated_at", "ts", "until", "at")
_LABELS = ("source", "url", "by")
_REMEMBERED_SHAPES = 1_000

_Reader = Callable[[Any], object]
# For each field that a record's columns provide: the field, its column, and how to read it.
_Plan = list[tuple[str, str, _Reader]]


class RecordParser[R: Input]:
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
        self.unused: dict[str, None] = {}  # columns that no field was read from
        self.assumed_zone = False
        self._paths = [name for name in self.chosen.values() if "." in name]
        self._plans: dict[tuple[object, ...], _Plan] = {}
        identifier = values.cell_identifier if cells else values.identifier
        self._readers: dict[str, _Reader] = {
            **dict.fromkeys(("id", "user_id", "item_id"), identifier),
            **dict.fromkeys(_TIMES, self._time),
            **dict.fromkeys(_LABELS, values.label),
            "title": values.title,
            "body": values.text,
            "keyword": values.keyword if record is Keyword else values.optional_keyword,
            "type": values.click_type if record is Click else values.label,
            "action": values.action,
            "synonyms": values.synonyms,
            "position": values.position,
            "deleted": values.flag,
        }

    def from_json(self, text: str | bytes) -> R:
        try:
            row = orjson.loads(text)
            if len(text) > 2 * limits.RECORD_NESTING:
                check_nesting(row)
            return self.from_row(row)
        except orjson.JSONDecodeError, values.RoundedError:
            return self.from_object(load_exactly(text))

    def from_object(self, row: object) -> R:
        """Read anything that a Python caller may hand over, ready-made records included."""
        if isinstance(row, self.record):
            return self._read({name: as_loaded(getattr(row, name)) for name in row.__match_args__})
        if isinstance(row, Mapping):
            return self._read({k: as_loaded(v) for k, v in self._lifted(dict(row)).items()})
        return self.from_row(as_loaded(row))

    def from_row(self, row: object) -> R:
        """Read a row whose text is known to be well formed."""
        if isinstance(row, dict):
            return self._read(self._lifted(row) if self._paths else row)
        if self.record is Keyword and isinstance(row, str | int):
            return self._read({"keyword": row})
        raise DataError(f"expected an object with named fields, not {values.shown(row)}")

    def _read(self, row: dict[Any, object]) -> R:
        found: dict[str, Any] = {}
        for field, column, read in self._plans.get(tuple(row)) or self._plan(row):
            try:
                found[field] = read(row[column])
            except DataError as error:
                raise type(error)(f"{field} {error}") from None
        if self.record is Article:
            _check_size(len(found.get("title", "")) + len(found.get("body", "")))
        return self.record(**found)

    def _lifted(self, row: dict[Any, object]) -> dict[Any, object]:
        """Make the nested value at `content.rendered` a column of that name."""
        for path in self._paths:
            value: object = row
            for step in path.split("."):
                if not isinstance(value, dict) or step not in value:
                    break
                value = value[step]
            else:
                row[path] = value
        return row

    def _plan(self, row: dict[Any, object]) -> _Plan:
        columns = find_columns(self.kind, row, self.chosen)
        for field in REQUIRED[self.kind]:
            if field not in columns:
                raise _no_column(field, row)
        if len(self.unused) < _REMEMBERED_SHAPES:
            self.unused |= {str(name): None for name in row if name not in columns.values()}
        self.columns = columns | self.columns
        plan = [(field, column, self._reader(field, column)) for field, column in columns.items()]
        if len(self._plans) >= _REMEMBERED_SHAPES:
            self._plans.clear()
        if len(row) < _REMEMBERED_SHAPES:
            self._plans[tuple(row)] = plan
        return plan

    def _reader(self, field: str, column: str) -> _Reader:
        is_guess = field not in self.chosen and plain_name(column) != plain_name(field)
        read = self._readers[field]
        return partial(_if_plausible, read) if is_guess and field in _TIMES + _LABELS else read

    def _time(self, value: object) -> datetime | None:
        written = read_time(value, self.options)
        if written is None or written.tzinfo is UTC:
            return written
        if written.tzinfo is None and self.options.timezone is None:
            self.assumed_zone = True
        return in_utc(written, self.options.zone)


_remembered: Callable[..., RecordParser[Any]] = lru_cache(maxsize=32)(RecordParser)


def parser_for[R: Input](record: type[R], options: ReadOptions) -> RecordParser[R]:
    """A parser that is kept, with what it has worked out, from one call to the next."""
    return _remembered(record, options)


def parse_keyword(
    row: Mapping[str, object] | str, options: ReadOptions = DEFAULT_OPTIONS
) -> Keyword:
    return parser_for(Keyword, options).from_object(row)


def parse_edit(row: Mapping[str, object], options: ReadOptions = DEFAULT_OPTIONS) -> Edit:
    return parser_for(Edit, options).from_object(row)


def _if_plausible(read: _Reader, value: object) -> object:
    """`published: true` and `site: {...}` only share a name with a date and a source."""
    return None if isinstance(value, dict | list) or values.is_flag(value) else read(value)


def _no_column(field: str, row: dict[Any, object]) -> DataError:
    for name, value in row.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return DataError(
                f"there is no {field}. If the records are the list under {values.shown(name)}, "
                "give that list alone"
            )
    return DataError(
        f"there is no {field} among the fields {values.shown(list(row))}. "
        f"Name its column with --field {field}=COLUMN"
    )


def _check_size(characters: int) -> None:
    if characters > limits.ARTICLE_CHARACTERS:
        raise DataError(
            f"title and body have {characters:,} characters, over the limit of "
            f"{limits.ARTICLE_CHARACTERS:,}. Split or shorten the article"
        )
