from datetime import UTC, datetime

import pytest

from sakuin.events import Article, Click
from tests.files.saving import as_xlsx


@pytest.mark.parametrize(
    "text",
    [
        "ID;TITLE;Body\r\n1;題;文\r\n",
        "sep=;\r\nid;title;body\r\n1;題;文\r\n",
        "記事一覧,,\n出力日,2024/1/5,\n,,\n記事ID,タイトル,本文\n,,\n1,題,文\n,,\n",
        'id, title, body\r1, 題, "文"',
        ",id,title,body,\n0,1.0,題,文,\n",
        "id,title,body,title,url\n１,題,文,other,NULL\n",
        "id\ttitle\tbody\turl\n1\t題\t文\n",
        "\n" * 80 + "```csv\nid,title,body\n1,題,文\n```\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(Article, text)[:2] == ([Article("1", "題", "文")], {})


def test_long_cells_with_line_breaks_keep_later_lines_numbered(read):
    text = f'id,body\r\n1,"a\r\n\r\n{"b" * 500_000}"\r\n,no id\r\n'
    articles, refused, _ = read(Article, text)
    assert articles == [Article("1", body="a\n\n" + "b" * 500_000)]
    assert list(refused) == [5]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,one, two,three", "the header has 3 cells, this row 4"),
        ("2,cut short", "the header has 3 cells, this row 2"),
        ('2,"never closed,b', "quoted cell"),
        ('2,"a "quote" inside",b', "quoted cell"),
        ("1.23457E+17,a,b", "lost its digits"),
        ("#N/A,a,b", "id is missing"),
        ("NULL,a,b", "id is missing"),
    ],
)
def test_a_bad_row_is_refused_alone(read, row, cause):
    articles, refused, _ = read(Article, f'id,title,body\n1,a,b\n{row}\n3,a,b\n4,"a",b\n')
    assert [article.id for article in articles] == ["1", "3", "4"]
    assert list(refused) == [3]
    assert cause in refused[3]


def test_tsv_with_no_quoting_keeps_its_quotes(read):
    titles = ['"Open', "plain", '"Again', "plain", '"Yes" he said', '5" disk']
    text = "id\ttitle\n" + "".join(f"{n}\t{title}\n" for n, title in enumerate(titles))
    assert [article.title for article in read(Article, text).records] == titles


def test_ids_are_the_same_in_every_kind_of_file(read):
    long = "123456789012345678901234567890"
    from_table = read(Click, f"user_id,item_id\n007,{long}\n").records
    assert from_table == read(Click, f'{{"user_id": "007", "item_id": {long}}}').records
    assert from_table == [Click("007", long)]


def test_a_workbook_gives_its_first_sheet_with_a_header(read):
    nine = datetime(2024, 1, 5, 9)  # noqa: DTZ001
    rows = [[], [None, "ID", "本文", "公開日"], [None, 1, "a_x000D_\nb", nine], [None, 2e15, "c"]]
    content = as_xlsx([["About this export"]], rows)
    articles, refused, report = read(Article, content, timezone="+09:00")
    assert articles == [Article("1", body="a\r\nb", published_at=datetime(2024, 1, 5, tzinfo=UTC))]
    assert "lost its digits" in refused[4]
    assert "Of 2 sheets" in report.notes[0]
