import csv
import gzip
import json
from contextlib import suppress
from itertools import count, islice

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin import DataError
from sakuin.events import Article, Click, Edit, Keyword, ReadOptions, to_json
from sakuin.files import Report, json_values, read_articles, read_keywords
from tests.events import strategies
from tests.files.saving import as_csv


def table(rows, **dialect):
    return as_csv([list(rows[0]), *(row.values() for row in rows)], **dialect)


FORMS = {
    "lines": lambda rows: "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows),
    "array": json.dumps,
    "indented array": lambda rows: json.dumps(rows, indent=2, ensure_ascii=False),
    "indented objects": lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
    "csv": table,
    "tsv": lambda rows: table(rows, delimiter="\t", lineterminator="\n"),
    "semicolons": lambda rows: table(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "titled": lambda rows: "Export, January\r\n\r\n" + table(rows) + ",,,\r\n\r\n",
}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=40)
@given(
    records=st.one_of(
        st.lists(kind, min_size=1, max_size=4)
        for kind in (strategies.articles, strategies.clicks, strategies.edits)
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_every_form_gives_the_same_records(read, form, records, encoding, pack):
    text = FORMS[form]([orjson.loads(to_json(record)) for record in records])
    assert read(type(records[0]), pack(text.encode(encoding)))[:2] == (records, {})


@given(st.lists(strategies.articles, min_size=1, max_size=4), st.integers(1, 40))
def test_an_array_reads_the_same_wherever_its_chunks_end(read, articles, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_CHUNK", chunk)
        text = b"// note\n[" + b",\n".join(map(to_json, articles)) + b"]"
        assert read(Article, text).records == articles


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{"id": 1}\n\n{"id": 2\n{"id": 3}\n', 3),
        ('d": 2}\n{"id": 1}\n{"id": 3}', 1),
        ('[{"id": 1},\n {"id": 2,\n  oops},\n {"id": 3},]', 2),
        ('```json\n[{"id": 1},\n "two",\n {"id": 3}]\n```', 3),
    ],
)
def test_a_bad_record_is_named_by_line_and_the_rest_go_on(read, text, line):
    articles, refused, report = read(Article, text)
    assert ([a.id for a in articles], list(refused)) == (["1", "3"], [line])
    assert (report.taken, report.refused) == (2, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no articles"),
        ("id,title\n", "holds no articles"),
        ("[]", "holds no articles"),
        ('{"title": "a"}\n', "nothing was usable.*line 1: there is no id"),
        ('[{"id": 1}, {"id": 2', "never closed"),
        ("title,body\na,b\n", "no header names a column for id .found .'title', 'body'"),
        ("id,story\n1,a\n", "no column holds a title or a body.*'story'"),
        (gzip.compress(b'{"id": 1}\n' * 100)[:-9], "gzip file is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "does not look like text"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(read, content, cause):
    with pytest.raises(DataError, match=f"input: .*{cause}"):
        read(Article, content)


def test_no_clicks_yet_is_no_error(read):
    assert read(Click, "").records == read(Edit, "id,action\n").records == []


def test_a_table_with_json_in_a_cell_is_a_table(read):
    body = '<script>\n{"@type": "Article"}\n</script>'
    assert read(Article, as_csv([["id", "body"], [1, body]])).records == [Article("1", body=body)]


def test_a_mistyped_column_fails_before_any_record_is_used(tmp_path):
    path = tmp_path / "articles.csv"
    path.write_text("id,title,story\n" + "1,a,b\n" * 1000)
    with pytest.raises(DataError, match=r"no column 'stroy' for --field body, among .*'story'"):
        next(read_articles(path, ReadOptions({"body": "stroy"})))


def test_a_file_of_removals_needs_no_chosen_body(read):
    removed = read(Article, '{"id": 1, "deleted": true}', fields={"body": "story"}).records
    assert removed == [Article("1", deleted=True)]


@pytest.mark.parametrize("form", ["lines", "array", "csv"])
def test_a_large_file_streams(tmp_path, form):
    path, positions = tmp_path / "articles", []
    path.write_text(FORMS[form]([{"id": n, "body": "x" * 1000} for n in range(8000)]))
    report = Report(on_progress=lambda done, total: positions.append(done / total))
    assert len(list(islice(read_articles(path, report=report), 300))) == 300
    assert 0 < max(positions) < 0.2


def test_python_objects_go_through_the_same_checks(caplog):
    given = [Article("1"), {"article_id": 2}, {"title": "no id"}]
    assert list(read_articles(given)) == [Article("1"), Article("2")]
    assert "articles, item 3: there is no id" in caplog.text
    assert list(read_articles({"id": 1})) == [Article("1")]
    assert next(read_articles({"id": n} for n in count())) == Article("0")
    assert list(read_keywords(["肺がん"])) == [Keyword("肺がん")]


@settings(max_examples=300)
@given(
    st.sampled_from([Article, Click, Keyword]),
    st.lists(
        st.sampled_from(
            [*(b"%c" % c for c in b'{}[]",;\t\n\r\\\0\xff 1'), b"id", b"user,item", b"name", b"//"]
        ),
        max_size=25,
    ).map(b"".join),
)
def test_any_bytes_are_read_or_refused(read, record, content):
    with suppress(DataError):
        records, _, report = read(record, content)
        assert len(records) == report.taken
