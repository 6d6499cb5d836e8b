import json
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin import ConfigError, DataError
from sakuin.events import Article, Click, Edit, Keyword, ReadOptions, RecordParser, to_json
from tests.events import strategies


def parse(record, row, **options):
    text = row if isinstance(row, str | bytes) else json.dumps(row)
    return RecordParser(record, ReadOptions(**options)).from_json(text)


@pytest.mark.parametrize(
    "row",
    [
        {"id": "1", "title": "題", "body": "文"},
        {"article_id": 1, "headline": "題", "content": "文"},
        {"記事ID": "1", "タイトル": " 題 ", "本文": "文"},
        {"articleId": "1", "Title": "題", "TEXT": ["文"], "author": {"name": None}},
        {"ＩＤ": " 1 ", "title": "題", "summary": "要約", "body": "文"},
        {"id": 1.0, "title": "題", "body": "文", "published": True, "site": {"id": 3}},
    ],
)
def test_usual_names_and_spellings_give_one_article(row):
    assert parse(Article, row) == Article("1", "題", "文")


def test_a_chosen_column_wins_and_may_be_nested():
    row = {"id": 7, "slug": "a", "title": {"rendered": "題"}, "body": "short", "full": "文"}
    fields = {"id": "slug", "title": "title.rendered", "body": "Full"}
    assert parse(Article, row, fields=fields) == Article("a", "題", "文")


def test_a_chosen_column_can_be_for_one_kind_of_record():
    fields = {"keywords.type": "group"}
    assert parse(Keyword, {"keyword": "k", "group": "drug"}, fields=fields).type == "drug"
    click = {"user_id": 1, "item_id": 2, "group": "drug"}
    assert parse(Click, click, fields=fields) == Click("1", "2")


@pytest.mark.parametrize(
    "options", [{"fields": {"bdy": "x"}}, {"timezone": "Tokyo"}, {"encoding": "sjis-win"}]
)
def test_unknown_options_are_refused(options):
    with pytest.raises(ConfigError, match=f"--{next(iter(options)).removesuffix('s')}"):
        ReadOptions(**options)


@given(st.integers(-(10**60), 10**60))
def test_a_numeric_id_keeps_every_digit(number):
    assert parse(Article, f'{{"id": {number}}}').id == str(number)


@pytest.mark.parametrize(
    ("record", "row", "cause"),
    [
        (Article, {"title": "t"}, "no id among the fields .'title'.*--field id=COLUMN"),
        (Article, {"total": 1, "posts": [{"id": 1}]}, "the list under 'posts'"),
        (Article, {"id": " "}, "id is missing"),
        (Article, {"id": True}, "neither text nor a number"),
        (Article, {"id": 1.2345678901234568e20}, "lost its digits"),
        (Article, {"id": 1, "body": {"rendered": "x"}}, "COLUMN.PART"),
        (Article, {"id": 1, "deleted": "perhaps"}, "deleted 'perhaps' is unknown"),
        (Article, {"id": 1, "date": "soon"}, "published_at 'soon' is not a date"),
        (Article, [1, 2], "expected an object"),
        (Article, '{"id": 1,}', "not valid JSON"),
        (Article, b'{"id": "\xff"}', "byte 9 is not UTF-8"),
        (Click, {"user_id": None, "item_id": 1}, "user_id is missing"),
        (Click, {"user_id": 1, "item_id": 1, "type": "buy"}, "click or impression"),
        (Click, {"user_id": 1, "item_id": 1, "position": 1.5}, "whole number"),
        (Keyword, {"keyword": "\u200b "}, "keyword is missing"),
        (Keyword, {"keyword": ["a", "b"]}, "is a list"),
        (Edit, {"id": 1, "action": "hide"}, "pin, block or clear"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(record, row, cause):
    with pytest.raises(DataError, match=cause):
        parse(record, row)


@pytest.mark.parametrize("value", ["false", "FALSE", "0", 0, "no", "", None, False])
def test_false_in_any_spelling_does_not_delete(value):
    assert not parse(Article, {"id": 1, "deleted": value}).deleted


def test_broken_characters_spoil_only_themselves():
    article = parse(Article, '{"id": 1, "title": "a\\ud83d b\\u0000", "body": "raw\ttab 😀"}')
    assert article == Article("1", "a\ufffd b\0", "raw\ttab 😀")


def test_a_title_has_its_accents_joined_and_its_kanji_left_alone():
    assert parse(Article, {"id": 1, "title": "か\u3099ん \ufa19"}).title == "がん \ufa19"


def test_values_from_python_libraries():
    read = RecordParser(Article).from_object
    time = datetime(2024, 1, 5, tzinfo=UTC)
    row = {"id": np.int64(7), "title": float("nan"), "published_at": time.date()}
    assert read(row) == Article("7", published_at=time)
    assert read({"id": Decimal("1234567890123456789012")}).id == "1234567890123456789012"
    assert read({"id": UUID(int=1)}).id == str(UUID(int=1))
    assert read(Article(7, "\ud800", published_at="2024/1/5")) == Article(
        "7", "\ufffd", published_at=time
    )
    keyword = RecordParser(Keyword).from_object({"keyword": "k", "synonyms": np.array(["a", "b"])})
    assert keyword.synonyms == ("a", "b")


@settings(max_examples=400)
@given(st.sampled_from([Article, Click, Keyword, Edit]), strategies.any_rows)
def test_any_json_is_refused_or_reads_the_same_once_sent(record, row):
    parsed = None
    with suppress(DataError):
        parsed = parse(record, row)
    assert parsed is None or parse(record, to_json(parsed)) == parsed
