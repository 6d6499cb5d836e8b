"""One field's value, from whatever a user's JSON or spreadsheet holds.

An error here says what is wrong with the value. The caller adds the field and the place.
"""

import ast
import json
import re
import reprlib
import unicodedata
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from numbers import Integral, Real
from typing import TypeVar

from sakuin import limits
from sakuin.errors import DataError

T = TypeVar("T")

_BLANKS = frozenset({"", "NULL", "\\N"})  # the last two are how database dumps write nothing
_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = "\ufeff\u200b"
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "on", "1", "1.0", "はい", "削除"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "off", "0", "0.0", "いいえ"), False)
# A comma between digits is part of a chemical name: 1,25-dihydroxyvitamin D.
_ANY_SEPARATOR = re.compile(r"[|\n;；、]|(?<!\d)[,，]|[,，](?!\d)")

_short = reprlib.Repr()
_short.maxstring = 60
_short.maxlevel = 2


def shown(value: object) -> str:
    """A user's value, cut short and escaped for a message."""
    return f"{value!s:.60}" if isinstance(value, Decimal) else _short.repr(value)


def is_blank(value: object) -> bool:
    return value.strip() in _BLANKS if isinstance(value, str) else value is None or value != value


def well_formed(value: str) -> str:
    """Replace lone surrogates, which nothing downstream can encode."""
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def text(value: object) -> str:
    """A title or a body. A list is taken as its paragraphs."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    if isinstance(value, Real | Decimal | date) and not isinstance(value, bool):
        return "" if value != value else str(value)
    if value is None:
        return ""
    if isinstance(value, Mapping):
        raise DataError(f"{shown(value)} is an object. Name its part: --field FIELD=COLUMN.PART")
    raise DataError(f"{shown(value)} is not text")


def label(value: object, limit: int = limits.LABEL_CHARACTERS) -> str | None:
    """An optional short text, such as a source or a URL."""
    return None if is_blank(value) else _within(text(value).strip(), limit)


def identifier(value: object) -> str:
    """An id. A number gives its digits, so 123, 123.0 and "123" are one id."""
    if isinstance(value, str):
        found = value.strip()
    elif value is None or value != value:
        found = ""
    elif isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise DataError(f"{shown(value)} is neither text nor a number")
    elif isinstance(value, Integral):
        found = str(Decimal(int(value)))
    else:
        found = _digits(value)
    if not found:
        raise DataError("is missing or empty")
    return _within(found, limits.ID_CHARACTERS)


def cell_identifier(value: object) -> str:
    """An id in a table, where a spreadsheet or a data frame may have rewritten a number."""
    found = identifier(value)
    if found.isdigit():
        return found if found.isascii() else unicodedata.normalize("NFKC", found)
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+|#(N/A|REF!|VALUE!|NAME\?|DIV/0!)", found):
        raise _rounded(found)
    return found[:-2] if found.endswith(".0") and found[:-2].isdigit() else found


def keyword(value: object) -> str:
    found = text(value).strip().strip(_INVISIBLE).strip()
    if not found:
        raise DataError("is missing or empty")
    if isinstance(value, list | tuple):
        raise DataError(f"{shown(value)} is a list. Give each keyword a record of its own")
    return _within(found, limits.KEYWORD_CHARACTERS)


def synonyms(value: object) -> tuple[str, ...]:
    if is_blank(value):
        return ()
    parts = value if isinstance(value, list | tuple) else split_synonyms(text(value))
    if len(parts) > limits.SYNONYMS:
        raise DataError(f"has {len(parts):,} entries, over the limit of {limits.SYNONYMS:,}")
    return tuple(dict.fromkeys(keyword(part) for part in parts if not is_blank(part)))


def split_synonyms(cell: str, *, bars_only: bool = False) -> list[object]:
    """Split a list written in one cell. Where `|` is in use, commas belong to the names."""
    cell = cell.strip()
    if cell.startswith(('["', "['", "[]")) and cell.endswith("]"):
        try:
            return list(ast.literal_eval(cell) if cell[1] == "'" else json.loads(cell))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass  # brackets that belong to the names
    return list(re.split(r"[|\n]" if bars_only or "|" in cell else _ANY_SEPARATOR, cell))


def flag(value: object) -> bool:
    return False if is_blank(value) else choice(value, _FLAGS, "true or false")


def choice(value: object, choices: Mapping[str, T], expected: str) -> T:
    try:
        return choices[unicodedata.normalize("NFKC", str(value)).strip().lower()]
    except KeyError:
        found = "is missing" if is_blank(value) else f"{shown(value)} is unknown"
        raise DataError(f"{found}. Write {expected}") from None


def position(value: object) -> int | None:
    if is_blank(value):
        return None
    if match := re.fullmatch(r"\s*(\d{1,9})(\.0+)?\s*", str(value)):
        return int(match[1])
    raise DataError(f"{shown(value)} is not a place on a page. Write a whole number, from 1")


def _digits(number: Real | Decimal) -> str:
    # A spreadsheet keeps 15 digits, and a float little more.
    exact = isinstance(number, Decimal) and "E" not in str(number) and number.is_finite()
    if not exact and not abs(float(number)) < 1e15:
        raise _rounded(number)
    return re.sub(r"\.0+$", "", str(number) if exact else repr(float(number)))


def _rounded(value: object) -> DataError:
    return DataError(f"{shown(value)} has lost its digits. Export the id column as text")


def _within(value: str, limit: int) -> str:
    if len(value) > limit:
        raise DataError(f"has {len(value):,} characters, over the limit of {limit:,}")
    return value
