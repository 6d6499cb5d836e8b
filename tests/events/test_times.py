from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sakuin import DataError
from sakuin.events import ReadOptions, parse_time

TOKYO = ReadOptions(timezone="Asia/Tokyo")
NINE_IN_TOKYO = datetime(2024, 1, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-05T00:00:00Z",
        "2024-01-05T09:00:00+0900",
        "2024-01-05 09:00",
        "2024-01-05 09:00:00 +09:00",
        "2024-01-05 00:00:00.000 UTC",
        "20240105T090000",
        "20240105090000",
        "2024/1/5 9:00",
        "２０２４／１／５　９：００",
        "2024.1.5 9:00 JST",
        "2024年1月5日 9時",
        "2024年01月05日(金) 午前9時00分",
        "令和6年1月5日 9:00",
        "Fri, 05 Jan 2024 09:00:00 +0900 (JST)",
        "Thu, 4 Jan 2024 19:00:00 EST",
        "January 5, 2024 9:00 AM",
        1704412800,
        "1704412800",
        1704412800.0,
        1704412800000,
        "1704412800000",
        1704412800000000,
        1704412800000000000,
    ],
)
def test_one_moment_in_many_spellings(written):
    assert parse_time(written, TOKYO) == NINE_IN_TOKYO


@pytest.mark.parametrize("written", ["2024-01-05", "2024年1月5日", "2024/1/5", 20240105])
def test_a_date_with_no_zone_takes_the_setting(written):
    assert parse_time(written) == NINE_IN_TOKYO
    assert parse_time(written, TOKYO) == NINE_IN_TOKYO - timedelta(hours=9)


@pytest.mark.parametrize("written", [None, "", " ", "NULL", "n/a", "NaT", "0000-00-00 00:00:00"])
def test_blanks_are_no_date(written):
    assert parse_time(written) is None


@pytest.mark.parametrize(
    "written", ["01/02/2024", "1.2.2024", 2024, 45296, "202401", "2024-01-05 09:00 IST"]
)
def test_an_ambiguous_date_is_never_guessed(written):
    with pytest.raises(DataError, match="ambiguous"):
        parse_time(written)


def test_the_hour_that_comes_twice_is_ambiguous():
    with pytest.raises(DataError, match="ambiguous in America/New_York"):
        parse_time("2024-11-03 01:30", ReadOptions(timezone="America/New_York"))


def test_day_and_month_follow_the_setting_or_the_only_possible_order():
    assert parse_time("01/02/2024", ReadOptions(date_order="dmy")).month == 2
    assert parse_time("01/02/2024", ReadOptions(date_order="mdy")).month == 1
    assert parse_time("31/01/2024") == parse_time("1/31/2024")
    with pytest.raises(DataError, match="not a valid date"):
        parse_time("31/01/2024", ReadOptions(date_order="mdy"))


@pytest.mark.parametrize(
    "written", ["2024-02-30", "2024/1/5 25:61", "yesterday", "1/5/24", True, [], 1e300, "9" * 500]
)
def test_what_is_no_date_is_refused(written):
    with pytest.raises(DataError, match="date"):
        parse_time(written)


@given(st.integers(4 * 10**8, 4 * 10**9), st.integers(-48, 56))
def test_what_programs_write_reads_back(seconds, quarters):
    time = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    forms = [time.isoformat(), format_datetime(time), f"{time:%Y/%m/%d %I:%M:%S %p %z}"]
    assert {parse_time(form) for form in [*forms, seconds, 1000 * seconds]} == {time}
