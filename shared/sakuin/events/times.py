"""Dates as people and programs write them."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache

from sakuin.errors import DataError
from sakuin.events.options import DEFAULT_OPTIONS, ReadOptions
from sakuin.events.values import is_not_available, shown

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}
# RFC 2822's names, and Japan's. Other abbreviations stand for several zones each.
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5}
_ZONE_HOURS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

# 2024, 45296, 202401 or 240105, and 202401050900.
_AMBIGUOUS_NUMBERS = ((1900, 2101), (20_000, 1_000_000), (19 * 10**10, 22 * 10**10))

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ?)?"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAYS = (
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?) ?日?",
    rf"(?P<era>{'|'.join(_ERAS)})(?P<year>\d\d?|元)年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    rf"{_WEEKDAY}(?P<day>\d\d?)[ -]{_NAME},?[ -](?P<year>\d{{4}})",
    rf"{_WEEKDAY}{_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4})",
)
_CLOCK = (
    r"(?!\d)(?: ?\([月火水木金土日]\))?"
    r"(?:[t, ]*(?P<before>午前|午後)? ?(?P<hour>\d\d?)(?:時|(?=:)):?(?:(?P<minute>\d\d?)分?)?"
    r"(?::?(?P<seconds>\d\d?(?:[.,]\d+)?)秒?)? ?(?P<after>am|pm)?)?"
    r" ?(?P<zone>[a-z]{1,3})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \(.+\))?"
)


def parse_time(value: object, options: ReadOptions = DEFAULT_OPTIONS) -> datetime | None:
    """Read a date into UTC. A blank gives None."""
    written = read_time(value, options)
    return written and in_utc(written, options.zone)


def read_time(value: object, options: ReadOptions) -> datetime | None:
    """Read a date as it is written: the result has a zone only if the value names one."""
    try:
        if isinstance(value, str):
            return _from_text(value, options)
        if type(value) is int or isinstance(value, float | Decimal):
            return None if value != value else _from_number(value)
    except (ValueError, ArithmeticError) as error:
        raise DataError(f"{shown(value)} is not a valid date ({error})") from None
    if type(value) is datetime:
        return value
    if isinstance(value, date):  # pandas' NaT is a date that differs from itself
        return None if value != value else datetime.fromisoformat(value.isoformat())
    if value is None:
        return None
    raise _not_a_date(value)


def in_utc(time: datetime, zone: tzinfo) -> datetime:
    """`zone` applies to a time that has none."""
    try:
        if time.tzinfo is None:
            time = datetime.combine(time, time.time(), zone)
            has_changes = not isinstance(zone, timezone)
            if has_changes and time.utcoffset() != time.replace(fold=1).utcoffset():
                raise DataError(
                    f"{time:%Y-%m-%d %H:%M} is ambiguous in {zone}, where the clocks changed "
                    "then. Write it with its offset"
                )
        return time.astimezone(UTC)
    except OverflowError:
        raise DataError(f"{time.isoformat()} is out of range") from None


def _from_text(text: str, options: ReadOptions) -> datetime | None:
    # Without the separator, Python would read some epoch times as compact ISO dates.
    if text[4:5] == "-" or text[8:9] == "T":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    return _from_free_text(text, options)


def _from_free_text(value: str, options: ReadOptions) -> datetime | None:
    if len(value) > 100:
        raise _not_a_date(value)
    text = " ".join(unicodedata.normalize("NFKC", value).lower().split())
    if is_not_available(text) or text.startswith("0000-00-00"):
        return None
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return _from_number(Decimal(text))
    for pattern in _patterns():
        if match := pattern.fullmatch(text):
            parts = {name: part for name, part in match.groupdict().items() if part}
            day = datetime(*_calendar_day(parts, value, options), tzinfo=_zone(parts, value))
            return day + _time_of_day(parts)
    raise _not_a_date(value)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(day + _CLOCK) for day in _DAYS]


def _from_number(number: float | Decimal) -> datetime:
    if 10**9 <= number < 10**11:
        return datetime.fromtimestamp(float(number), UTC)
    if 19_000_000 < number < 22_000_000 or 19 * 10**12 < number < 22 * 10**12:
        digits = str(int(number))
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    if any(low <= number < high for low, high in _AMBIGUOUS_NUMBERS):
        raise DataError(
            f"{number} is ambiguous: part of a date, a spreadsheet's day number or an epoch time? "
            "Write the date out, as in 2024-01-05"
        )
    # Seconds, milliseconds, microseconds or nanoseconds: whichever falls before the year 5000.
    per_second = next((unit for unit in (1, 10**3, 10**6) if number < unit * 10**11), 10**9)
    return _EPOCH + timedelta(microseconds=int(number * 10**6 // per_second))


def _calendar_day(parts: dict[str, str], value: str, options: ReadOptions) -> tuple[int, int, int]:
    year = _ERAS.get(parts.get("era", ""), 0) + int(parts["year"].replace("元", "1"))
    if "name" in parts:
        return year, _MONTHS.index(parts["name"]) + 1, int(parts["day"])
    if "month" in parts:
        return year, int(parts["month"]), int(parts["day"])
    first, second = int(parts["first"]), int(parts["second"])
    if options.date_order is None and first != second and max(first, second) <= 12:
        raise DataError(
            f"{shown(value)} is ambiguous: day or month first? Pass --date-order dmy or mdy"
        )
    day_first = options.date_order == "dmy" if options.date_order else first > 12
    return (year, second, first) if day_first else (year, first, second)


def _time_of_day(parts: dict[str, str]) -> timedelta:
    hour, minute = int(parts.get("hour", 0)), int(parts.get("minute", 0))
    seconds = float(parts.get("seconds", "0").replace(",", "."))
    if hour > 24 or minute > 59 or seconds >= 61:
        raise ValueError("no such time of day")
    if half := parts.get("before") or parts.get("after"):
        hour = hour % 12 + (12 if half in ("午後", "pm") else 0)
    return timedelta(hours=hour, minutes=minute, seconds=seconds)


def _zone(parts: dict[str, str], value: str) -> tzinfo | None:
    if "sign" in parts:
        offset = timedelta(hours=int(parts["hours"]), minutes=int(parts.get("minutes", 0)))
        return timezone(offset if parts["sign"] == "+" else -offset)
    if "zone" not in parts:
        return None
    if parts["zone"] not in _ZONE_HOURS:
        raise DataError(f"{shown(value)} has an ambiguous time zone. Write an offset, as in +09:00")
    return timezone(timedelta(hours=_ZONE_HOURS[parts["zone"]]))


def _not_a_date(value: object) -> DataError:
    return DataError(f"{shown(value)} is not a date. Write it as in 2024-01-05T09:00:00+09:00")
