"""One field's value, from whatever a user's JSON or spreadsheet holds.

An error here says what is wrong with the value. The caller adds the field and the place.
"""

import ast
import json
import re
import reprlib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal

from sakuin import limits
from sakuin.errors import DataError

_NULLS = ("NULL", "\\N")  # how database dumps write nothing
_NOT_AVAILABLE = frozenset({"", "-", "nan", "nat", "na", "n/a", "null", "none", "\\n"})
_SHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"})
_EXPONENT = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")
_EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits, and a float little more
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECOMPOSED = re.compile(".[\u0300-\u036f\u3099\u309a]{1,4}")
_INVISIBLE = "\ufeff\u200b\0\x1a"
# A comma between digits is part of a chemical name: 1,25-dihydroxyvitamin D.
_ANY_SEPARATOR = re.compile(r"[|\n;；、]|(?<!\d)[,，]|[,，](?!\d)")

_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "on", "1", "1.0", "はい", "削除"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "off", "0", "0.0", "いいえ"), False)
_CLICK_TYPES = dict.fromkeys(("click", "pageview", "page_view", "クリック", "閲覧"), "click")
_CLICK_TYPES |= dict.fromkeys(("impression", "インプレッション", "表示"), "impression")
_ACTIONS = {name: name for name in ("pin", "block", "clear")}

_short = reprlib.Repr()
_short.maxstring = 60
_short.maxlist = 20
_short.maxlevel = 2


class RoundedError(DataError):
    """An id that reached us as a floating-point number too long to be exact."""


def shown(value: object) -> str:
    """A user's value, cut short and escaped for a message."""
    return f"{value!s:.60}" if isinstance(value, Decimal | date) else _short.repr(value)


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value or value.isspace() or value in _NULLS
    return value is None or value != value


def is_not_available(written: str) -> bool:
    """Whether this stands for no value, where a number or a date belongs."""
    return written.strip().lower() in _NOT_AVAILABLE


def is_flag(value: object) -> bool:
    return str(value).lower() in _FLAGS


def well_formed(value: str) -> str:
    """Replace lone surrogates, which nothing downstream can encode."""
    try:
        value.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", value)
    return value


def text(value: object) -> str:
    """A list is taken as its paragraphs."""
    if isinstance(value, str):
        return "" if value in _NULLS else value
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    if is_blank(value):
        return ""
    if isinstance(value, int | float | Decimal | date) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, Mapping):
        raise DataError(f"{shown(value)} is an object. Name its part: --field FIELD=COLUMN.PART")
    raise DataError(f"{shown(value)} is not text")


def title(value: object) -> str:
    """Accents that macOS stores apart are joined. Full NFC would also respell people's kanji."""
    found = text(text(value).strip())
    if unicodedata.is_normalized("NFC", found):
        return found
    return _DECOMPOSED.sub(lambda match: unicodedata.normalize("NFC", match[0]), found)


def label(value: object) -> str | None:
    """An optional short text, such as a source or a URL."""
    found = text(value).strip()
    return None if is_blank(found) else _within(found, limits.LABEL_CHARACTERS)


def identifier(value: object) -> str:
    """An id. A number gives its digits, so 123, 123.0 and "123" are one id."""
    if isinstance(value, str):
        found = value.strip()
    elif type(value) is int:
        found = str(value)
    elif is_blank(value):
        found = ""
    elif isinstance(value, float | Decimal):
        if isinstance(value, float) and not abs(value) < _EXACT_BELOW:
            raise _rounded(value)
        found = re.sub(r"\.0+$", "", str(value))
    else:
        raise DataError(f"{shown(value)} is neither text nor a number")
    if 0 < len(found) <= limits.ID_CHARACTERS:
        return found
    raise _too_long(found, limits.ID_CHARACTERS) if found else _missing()


def cell_identifier(value: object) -> str:
    """An id in a table, where a spreadsheet or a data frame may have rewritten a number."""
    found = identifier(value)
    if found.isdecimal():
        if isinstance(value, int) and value >= _EXACT_BELOW:
            raise _rounded(value)
        return found if found.isascii() else unicodedata.normalize("NFKC", found)
    if found in _NULLS or found in _SHEET_ERRORS:
        raise _missing()
    if "+" in found and _EXPONENT.fullmatch(found):
        raise _rounded(found)
    return found[:-2] if found.endswith(".0") and found[:-2].isdecimal() else found


def keyword(value: object) -> str:
    if isinstance(value, list):
        raise DataError(f"{shown(value)} is a list. Give each keyword a record of its own")
    if isinstance(value, date):
        raise DataError(
            f"{shown(value)} is a date. If a spreadsheet made it one, format it as text"
        )
    found = _trimmed(value if isinstance(value, str) else text(value))
    if not found or found in _SHEET_ERRORS:
        raise _missing()
    return _within(found, limits.KEYWORD_CHARACTERS)


def optional_keyword(value: object) -> str | None:
    return None if is_blank(value) else keyword(value)


def synonyms(value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list) else split_synonyms(text(value))
    if len(parts) > limits.SYNONYMS:
        raise DataError(f"has {len(parts):,} entries, over the limit of {limits.SYNONYMS:,}")
    names = (keyword(part).replace("\xa0", " ") for part in parts if not is_blank(part))
    return tuple(dict.fromkeys(names))


def split_synonyms(cell: str, *, bars_only: bool = False) -> list[str]:
    """Split a list written in one cell. Where `|` is in use, commas belong to the names."""
    cell = cell.strip()
    is_literal = cell.startswith(('["', "['", "[]")) and cell.endswith("]")
    if is_literal and len(cell) <= limits.SYNONYMS * limits.KEYWORD_CHARACTERS:
        # As JSON, or as a data frame prints a list. Otherwise the brackets belong to the names.
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            parts = ast.literal_eval(cell) if cell[1] == "'" else json.loads(cell)
            return [well_formed(str(part)) for part in parts if part is not None]
    parts = re.split(r"[|\n]" if bars_only or "|" in cell else _ANY_SEPARATOR, cell)
    return [name for part in parts if (name := part.strip()) and name != "-"]


def flag(value: object) -> bool:
    return False if value is False or is_blank(value) else _choice(value, _FLAGS, "true or false")


def click_type(value: object) -> str:
    if value == "click" or value == "impression":
        return str(value)
    return "click" if is_blank(value) else _choice(value, _CLICK_TYPES, "click or impression")


def action(value: object) -> str:
    return _choice(value, _ACTIONS, "pin, block or clear")


def position(value: object) -> int | None:
    if value is None or (type(value) is int and 0 <= value < limits.POSITION):
        return value
    if is_not_available(str(value)):
        return None
    with suppress(ValueError):
        number = float(str(value))
        if number.is_integer() and 0 <= number < limits.POSITION:
            return int(number)
    raise DataError(f"{shown(value)} is not a place on a page. Write a whole number, from 1")


def _choice[T](value: object, choices: Mapping[str, T], expected: str) -> T:
    try:
        return choices[unicodedata.normalize("NFKC", str(value)).strip().lower()]
    except KeyError:
        found = "is missing" if is_blank(value) else f"{shown(value)} is unknown"
        raise DataError(f"{found}. Write {expected}") from None


def _trimmed(value: str) -> str:
    return value.strip(_INVISIBLE + " \t\r\n\xa0\u3000").strip()


def _within(value: str, limit: int) -> str:
    if len(value) > limit:
        raise _too_long(value, limit)
    return value


def _too_long(value: str, limit: int) -> DataError:
    return DataError(f"has {len(value):,} characters, over the limit of {limit:,}")


def _missing() -> DataError:
    return DataError("is missing or empty")


def _rounded(value: object) -> DataError:
    return RoundedError(f"{shown(value)} has lost its digits. Export the id column as text")
