import sqlite3

import pytest

from sakuin.events import Article, Keyword
from sakuin.index.lookup import Lookup

ARTICLES = {
    1: Article("", "肺がんの新薬", "ＥＧＦＲ阻害薬が承認された。"),
    2: Article("", "胃の検査", "<p>内視鏡で肺がんは見つからない</p>"),
    3: Article("", "Neural networks", "Training NOT tuning, in C++ and 100% Python."),
}


@pytest.fixture
def lookup():
    lookup = Lookup(sqlite3.connect(":memory:"))
    lookup.add(ARTICLES)
    return lookup


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("肺がん", [1, 2]),
        ("胃", [2]),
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
    lookup.remove({1: ARTICLES[1], 9: ARTICLES[2]})
    assert lookup.find(Keyword("肺がん"), 10) == [2]
