import gzip
import os
import subprocess

import orjson
import pytest

from tests.cli.runner import run
from tests.kafka.commands import SAKUIN


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "article_id,title,date\n1,一,2024/1/5 9:00\n2,二,01/02/2024\n3,三,\n3,参,\n"
    (tmp_path / "a.csv").write_bytes(rows.encode("cp932"))
    (tmp_path / "c.tsv").write_text("user_id\titem_id\nu\t1\nu\t9\nv\t9\n")
    (tmp_path / "empty.csv").touch()


def test_it_says_what_was_refused_assumed_and_unmatched():
    done = run("validate", "--articles", "a.csv", "--clicks", "c.tsv")
    for said in [
        "a.csv, line 3: published_at '01/02/2024' is ambiguous",
        "articles: 3 taken, 1 refused (a.csv, read as cp932)",
        "Read id from 'article_id', published_at from 'date'.",
        "read as UTC",
        "ids that come again: 1, such as '3'",
        "clicks: 3 taken, 0 refused (c.tsv)",
        "2 of 3 clicks match no article, such as those on '9'",
    ]:
        assert said in done.stderr
    assert done.stdout == ""


def test_strict_fails_on_any_refusal():
    run("validate", "--articles", "a.csv", "--strict", fails=True)
    run("validate", "--articles", "a.csv", "--strict", "--date-order", "dmy")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give a file"),
        (["--clicks", "empty.csv"], "empty.csv holds no records"),
        (["--clicks", "a.csv"], "no header names a column for user_id"),
        (["--articles", "a.csv", "--write", "c.tsv/x"], "c.tsv is not a folder"),
        (["--clicks", "-", "--edits", "-"], "Only one input"),
        (["--articles", "a.csv", "--field", "body"], "FIELD=COLUMN"),
        (["--articles", "a.csv", "--write", "a.csv"], "would overwrite the input"),
    ],
)
def test_it_fails_when_nothing_can_be_done(arguments, said):
    assert said in run("validate", *arguments, fails=True).stderr


def test_a_wrong_file_shows_before_a_long_one_is_read(tmp_path):
    (tmp_path / "long.jsonl").write_text('{"id": 1, "title": "t"}\n' * 1000 + "broken")
    said = run("validate", "--articles", "long.jsonl", "--clicks", "a.csv", fails=True).stderr
    assert "line 1001" not in said
    assert "no header names a column for user_id" in said


def test_a_failed_run_leaves_earlier_output_whole(tmp_path):
    run("validate", "--articles", "a.csv", "--write", "clean.jsonl")
    earlier = (tmp_path / "clean.jsonl").read_bytes()
    cut_short = gzip.compress(earlier * 10_000)[:-100]
    run("validate", "--articles", "-", "--write", "clean.jsonl", input=cut_short, fails=True)
    assert (tmp_path / "clean.jsonl").read_bytes() == earlier != b""


def test_a_pipe_reads_alike_whatever_the_machines_zone_and_locale(tmp_path):
    machine = {"TZ": "America/New_York", "LC_ALL": "C", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [*SAKUIN, "validate", "--articles", "-", "--write", "-"],
        input=gzip.compress((tmp_path / "a.csv").read_bytes()),
        capture_output=True,
        env=os.environ | machine | {"PYTHONCOERCECLOCALE": "0"},
    )
    first = orjson.loads(done.stdout.splitlines()[0])
    assert (first["title"], first["published_at"]) == ("一", "2024-01-05T09:00:00Z")
    assert b"standard input, line 3" in done.stderr


def test_a_users_text_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "\x1b[2J.jsonl").write_text('{"id": 1, "title": "", "date": "[red]\\u001b[2J"}')
    said = run("validate", "--articles", "\x1b[2J.jsonl", fails=True).stderr
    assert "\x1b" not in said
    assert "[red]" in said
