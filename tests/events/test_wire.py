from datetime import UTC, datetime

import pytest
from hypothesis import given

from sakuin import DataError
from sakuin.events import (
    Article,
    Click,
    Edit,
    Item,
    Keyword,
    Listing,
    ReadOptions,
    message_key,
    parse_listing,
    parse_message,
    to_json,
)
from tests.events import strategies


@given(strategies.records)
def test_a_record_is_one_line_that_reads_back(record):
    value = to_json(record)
    assert len(value.decode().splitlines()) == 1
    assert parse_message(type(record), message_key(record), value) == record


@pytest.mark.parametrize(
    "removal",
    [
        Article("1", deleted=True),
        Keyword("肺がん", deleted=True),
        Edit("1", "clear", "肺がん"),
        Edit("1", "clear"),
    ],
)
def test_a_null_value_removes_what_its_key_names(removal):
    assert parse_message(type(removal), message_key(removal), None) == removal


@pytest.mark.parametrize(
    ("record", "key", "value"),
    [
        (Article, None, None),
        (Article, b"\xff", None),
        (Article, b"1", b""),
        (Click, b"u", None),
        (Edit, b"1", None),
    ],
)
def test_a_doubtful_removal_is_refused(record, key, value):
    with pytest.raises(DataError, match="null value"):
        parse_message(record, key, value)


def test_chosen_columns_apply_to_topics_and_spare_records_that_were_sent_from_files():
    options = ReadOptions({"id": "slug", "body": "post.html"})
    value = b'{"slug": "a", "post": {"html": "text"}}'
    article = parse_message(Article, None, value, options)
    assert article == Article("a", body="text")
    assert parse_message(Article, None, to_json(article), options) == article
    assert parse_message(Article, b"a", None, options) == Article("a", deleted=True)


@pytest.mark.parametrize(("timezone", "warnings"), [(None, 1), ("UTC", 0)])
def test_assuming_utc_is_said_once(caplog, timezone, warnings):
    options = ReadOptions(timezone=timezone)
    for _ in range(3):
        parse_message(Article, None, b'{"id": 1, "published_at": "2024/1/5 9:00"}', options)
    assert caplog.text.count("--timezone") == warnings


def test_a_listing_reads_back_unless_it_is_from_a_later_release():
    item = Item("1", 0.5, "pin", "題", None, None, datetime(2024, 1, 5, tzinfo=UTC))
    listing = Listing(keyword="k", model="m", items=(item,))
    assert parse_listing(to_json(listing)) == listing
    with pytest.raises(DataError, match="Upgrade"):
        parse_listing(to_json(Listing(schema=2, keyword="k", model="m", items=())))
    with pytest.raises(DataError, match="not a listing"):
        parse_listing(b"[]")
