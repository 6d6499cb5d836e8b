"""JSON that the fast parser cannot read exactly, and values from a Python caller."""

import json
from typing import Any
from uuid import UUID

from sakuin import limits
from sakuin.errors import DataError
from sakuin.events.values import well_formed

_CONTAINERS = frozenset({dict, list})


def load_exactly(text: str | bytes) -> object:
    """Unlike orjson, keep every digit of a number, and take lone surrogates, NaN and raw tabs."""
    try:
        decoded = text if isinstance(text, str) else text.decode()
        value = json.loads(decoded.lstrip("\ufeff"), strict=False)
    except UnicodeDecodeError as error:
        raise DataError(f"byte {error.start + 1} is not UTF-8, which JSON must be") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise DataError(f"not valid JSON ({cause} at character {error.pos + 1})") from None
    except ValueError:
        raise DataError("a number has thousands of digits. Write it in quotes") from None
    except RecursionError:
        raise _too_deep() from None
    check_nesting(value)
    return value


def check_nesting(value: object) -> None:
    level: list[Any] = [value] if type(value) in _CONTAINERS else []
    for _ in range(limits.RECORD_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) in _CONTAINERS
        ]
        if not level:
            return
    raise _too_deep()


def as_loaded(value: Any) -> object:
    """A field's value as orjson would give it: well-formed text, and lists for collections."""
    if isinstance(value, str):
        return well_formed(value)
    if value is None:
        return None
    if hasattr(value, "tolist"):  # from NumPy
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [well_formed(item) if isinstance(item, str) else item for item in value]
    return str(value) if isinstance(value, UUID) else value


def _too_deep() -> DataError:
    return DataError(f"nested deeper than the limit of {limits.RECORD_NESTING} levels")
