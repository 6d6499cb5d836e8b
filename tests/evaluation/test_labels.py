import numpy as np
import pytest

from sakuin import Article, DataError, Keyword
from sakuin.evaluation import Label, read_labels
from sakuin.evaluation.labels import by_labels
from sakuin.files import Report

JSON = (
    '{"keyword": "喘息", "id": 7, "relevant": true}\n{"keyword": "喘息", "id": "b", "relevant": 0}'
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSON.encode()),
        ("a.csv", "keyword,id,relevant\r\n喘息,7,TRUE\r\n喘息,b,no\r\n".encode("utf-8-sig")),
        ("a.csv", "Article ID,Label,Keyword\n7.0,1.0,喘息\nb,0,喘息\n".encode()),
        ("a.csv", "キーワード,記事ID,判定\n喘息,7,○\n喘息,b,×\n".encode("cp932")),
        ("a.txt", "id\tkeyword\taction\n7\t喘息\tpin\nb\t喘息\tblock\n".encode("utf-16")),
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_labels(tmp_path / name) == [Label("喘息", "7", 1), Label("喘息", "b", 0)]


def test_a_bad_row_is_refused_by_line_and_the_rest_are_kept(tmp_path):
    (path := tmp_path / "a.csv").write_text("keyword,id,relevant\nk,a,maybe\nk,b,\nk,c,2\n")
    report = Report(on_refusal=(refusals := []).append)
    assert read_labels(path, report=report) == [Label("k", "c", 2)]
    assert "line 2: relevant 'maybe' is unknown" in str(refusals[0])
    assert "line 3: relevant is missing" in str(refusals[1])


@pytest.mark.parametrize("content", ["", "asthma\nflu\n", "a,b\n1,2\n3,4\n", "keyword,id\nk,a\n"])
def test_a_file_with_no_labels_is_told_what_it_needs(tmp_path, content):
    (path := tmp_path / "a.csv").write_text(content)
    with pytest.raises(DataError, match="columns keyword, id and relevant"):
        read_labels(path)


@pytest.mark.parametrize(
    ("more", "gains", "used"),
    [([], [2, 0, 0], 1), ([Label("flu", "b", 0)], [2, 0, np.nan], 2)],
)
def test_the_unmarked_are_wrong_only_if_editors_marked_nothing_wrong(more, gains, used):
    labels = [Label("ＦＬＵ", "a", 2), Label("flu", "old"), Label("other", "a"), *more]
    found, count = by_labels(labels, [Keyword("Flu")], list(map(Article, "abc")), 0)
    np.testing.assert_array_equal(found.gains, [gains])
    assert count == used
