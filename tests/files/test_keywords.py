from datetime import date

import pytest

from sakuin import DataError
from sakuin.events import Keyword
from sakuin.index.catalog import Catalog
from tests.files.saving import as_xlsx

NAMES = ["肺がん", "name", "Carcinoma, Small Cell", "#metoo", "47"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("k.txt", "\n".join(NAMES)),
        ("k.txt", "# Oncology\r\n\r\n" + " \r\n".join(NAMES)),
        ("k.txt", "```\nキーワード\n" + "\n".join(NAMES) + "\n```"),
        ("k.csv", 'Our list\n\nKeyword\n肺がん\nname\n"Carcinoma, Small Cell"\n#metoo\n47'),
        ("k.csv", '肺がん,\nname,\n"Carcinoma, Small Cell",\n,\n#metoo,\n47,'),
        ("k.json", '["肺がん", "name", "Carcinoma, Small Cell", {"keyword": "#metoo"}, 47]'),
        ("k.xlsx", as_xlsx([[name] for name in NAMES[:-1]] + [[], [47]])),
        ("k.xlsx", as_xlsx([["用語", "備考"], *([name, "x"] for name in NAMES)])),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_a_list_of_keywords(read, name, content):
    assert read(Keyword, content, name)[:2] == ([Keyword(name) for name in NAMES], {})


@pytest.mark.parametrize(
    "text", ["肺がん,disease\n喘息,disease\n", "肺がん,喘息,痛風", "a\tb\nc\td"]
)
def test_a_table_with_no_header_is_not_taken_for_a_list(read, text):
    with pytest.raises(DataError, match="--field keyword=COLUMN"):
        read(Keyword, text)


@pytest.mark.parametrize(
    "text",
    [
        "keyword,synonyms\nk,a | b",
        'keyword,synonyms\nk,"a, b"',
        "キーワード,同義語\nk,a、b、",
        'keyword,synonyms\nk,"a\nb"',
        "keyword\tsynonyms\nk\t['a', 'b']",
        'keyword\tsynonyms\nk\t["a", "b"]',
        "keyword,別名1,別名2,別名3\nk,a,b,",
        "keyword,synonym\nK,a\nother,c\nk,b\nk,",
        '{"keyword": "k", "synonyms": "a; b"}',
    ],
)
def test_synonyms_however_they_are_laid_out(read, text):
    assert Catalog.of(read(Keyword, text).records).keywords["k"].synonyms == ("a", "b")


def test_a_no_break_space_from_a_web_page_is_a_space(read):
    keywords = read(Keyword, "keyword,synonyms\nlung\xa0cancer,lung\xa0tumour").records
    assert Catalog.of(keywords).keywords["lung cancer"].synonyms == ("lung tumour",)


def test_commas_that_belong_to_a_name_stay(read):
    chemical = read(Keyword, "keyword\tsynonyms\nk\t1,25-D, calcitriol").records
    assert chemical[0].synonyms == ("1,25-D", "calcitriol")
    with_bars = read(Keyword, "keyword\tsynonyms\nk\tA型、B型\nl\ta|b").records
    assert with_bars[0].synonyms == ("A型、B型",)


def test_a_type_is_kept_from_an_earlier_row_and_spelled_one_way(read):
    keywords, _, report = read(Keyword, "keyword,type\na,Drug.\nb,drug\nc,drug\nc,\n")
    assert {keyword.type for keyword in keywords} == {"drug"}
    assert "'Drug.': 'drug'" in report.notes[0]


def test_a_keyword_that_a_spreadsheet_has_spoilt_is_refused(read):
    keywords, refused, _ = read(Keyword, as_xlsx([["TP53"], [date(2024, 9, 2)], ["#NAME?"]]))
    assert keywords == [Keyword("TP53")]
    assert list(refused) == [2, 3]
