"""Input past a limit is refused by a process whose memory and CPU time are capped."""

import gzip
import json
import resource
import subprocess
import zipfile

import pytest

from sakuin import limits
from sakuin.events import Article, Keyword
from tests.kafka.commands import SAKUIN

MEMORY_BYTES, CPU_SECONDS = 400 << 20, 20
GOOD = b'{"id": 1, "keyword": "k", "title": "t"}\n'


def validate_capped(kind, path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [*SAKUIN, "validate", f"--{kind}", path]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap)
    assert "Traceback" not in done.stderr
    assert len(done.stderr) < 2000
    return done


def nested(levels):
    return '{"id": 2, "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


def test_records_at_each_limit_are_taken(read):
    article = {"id": "i" * limits.ID_CHARACTERS, "body": "肺" * limits.ARTICLE_CHARACTERS}
    assert read(Article, json.dumps(article)).records == [Article(**article)]
    assert read(Article, nested(limits.RECORD_NESTING) + '\n{"id": 3, "title": ""}').refused == {}
    synonyms = tuple(map(str, range(limits.SYNONYMS)))
    keyword = {"keyword": "k" * limits.KEYWORD_CHARACTERS, "synonyms": synonyms}
    assert read(Keyword, json.dumps(keyword)).records == [Keyword(**keyword)]


@pytest.mark.parametrize(
    ("kind", "record", "limit"),
    [
        ("articles", lambda n: json.dumps({"id": 2, "body": "肺" * n}), limits.ARTICLE_CHARACTERS),
        ("articles", lambda n: json.dumps({"id": "i" * n}), limits.ID_CHARACTERS),
        ("articles", nested, limits.RECORD_NESTING),
        ("articles", lambda n: nested(10_000 * n), limits.RECORD_NESTING),
        ("keywords", lambda n: json.dumps("k" * n), limits.KEYWORD_CHARACTERS),
        ("keywords", lambda n: json.dumps({"keyword": "k", "synonyms": "s|" * n}), limits.SYNONYMS),
    ],
)
def test_a_record_past_a_limit_is_refused_and_the_rest_go_on(tmp_path, kind, record, limit):
    path = tmp_path / "input.jsonl"
    path.write_bytes(GOOD + record(limit + 1).encode() + b"\n" + GOOD)
    said = validate_capped(kind, path).stderr
    assert f"limit of {limit:,}" in said
    assert "2 taken, 1 refused" in said


@pytest.mark.parametrize(
    ("start", "end", "counts"),
    [
        (GOOD + b'{"id": 2, "body": "', b'"}\n' + GOOD, "2 taken, 1 refused"),
        (b'id,body\n1,a\n2,"', b'"\n3,c\n', "2 taken, 1 refused"),
        (b"[" + GOOD + b', {"id": 2, "body": "', b'"}]', "Error"),
    ],
)
def test_a_line_larger_than_memory_is_refused(tmp_path, start, end, counts):
    path = tmp_path / "input.gz"
    filling = gzip.compress(b"word " * 2_000_000) * 50
    path.write_bytes(gzip.compress(start) + filling + gzip.compress(end))
    said = validate_capped("articles", path).stderr
    assert f"limit of {limits.RECORD_CHARACTERS:,}" in said
    assert counts in said


def test_too_many_keywords_are_refused_whole(tmp_path):
    path = tmp_path / "keywords.gz"
    path.write_bytes(gzip.compress(b"asthma\n" * limits.KEYWORDS) * 100)
    done = validate_capped("keywords", path)
    assert done.returncode == 1
    assert f"more keywords than the limit of {limits.KEYWORDS:,}" in done.stderr


def test_a_workbook_that_unpacks_past_the_limit_is_not_unpacked(tmp_path):
    path = tmp_path / "keywords.xlsx"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(bytes(limits.WORKBOOK_BYTES // 100))
    assert "Save the sheet as CSV" in validate_capped("keywords", path).stderr
