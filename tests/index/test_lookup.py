import sqlite3

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sakuin.events import Keyword
from sakuin.index.article_store import Text
from sakuin.index.lookup import Lookup

TEXTS = [
    Text(1, "肺がんの新薬", "ＥＧＦＲ阻害薬が承認された。"),
    Text(2, "胃の検査", "<p>内視鏡で肺がんは見つからない</p>"),
    Text(3, "Neural networks", "Training NOT tuning, in C++ and 100% Python."),
]


@pytest.fixture
def lookup():
    lookup = Lookup(sqlite3.connect(":memory:"))
    lookup.add(TEXTS)
    return lookup


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("肺がん", [1, 2]),
        ("肺癌", [1, 2]),
        ("胃", [2]),
        ("胃の検査", [2]),
        ("新薬", [1]),
        ("egfr阻害薬", [1]),
        ("neural network", [3]),
        ("NOT tuning", [3]),
        ("100%", [3]),
        ('"python*', [3]),
        ("title : (", []),
        ("?", []),
        ("p", []),
    ],
)
def test_finds_a_phrase_with_titles_first(lookup, phrase, expected):
    assert lookup.find(Keyword(phrase), 10) == expected


def test_finds_synonyms(lookup):
    assert lookup.find(Keyword("胃カメラ", synonyms=("内視鏡",)), 10) == [2]


def test_forgets_a_removed_article(lookup):
    lookup.remove([TEXTS[0], TEXTS[1]._replace(number=9)])
    assert lookup.find(Keyword("肺がん"), 10) == [2]


@given(st.data())
def test_any_stretch_of_japanese_with_a_kanji_is_found(data):
    body = data.draw(st.text("肺癌のはがんトレー", min_size=1, max_size=12))
    start = data.draw(st.integers(0, len(body) - 1))
    phrase = body[start : data.draw(st.integers(start + 1, len(body)))]
    assume({"肺", "癌"} & set(phrase))
    lookup = Lookup(sqlite3.connect(":memory:"))
    lookup.add([Text(1, "", body)])
    assert lookup.find(Keyword(phrase), 1) == [1]
