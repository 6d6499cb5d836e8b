from pathlib import Path
from types import SimpleNamespace

import orjson
import pytest
from hypothesis import given
from jsonschema import Draft202012Validator

from sakuin.events import to_json
from sakuin.events.schemas import RECORDS
from sakuin_stream.kafka import Topics
from sakuin_stream.worker.stages.rejects import reject_message
from tests.cli.runner import run
from tests.events import strategies

PUBLISHED = Path(__file__).parents[2] / "docs" / "schemas"


def validator(name):
    return Draft202012Validator(orjson.loads((PUBLISHED / f"{name}.schema.json").read_bytes()))


def check_output(name, value):
    """Also that the schema names every field, though it leaves room for later ones."""
    record, schema = orjson.loads(value), validator(name)
    schema.validate(record)
    assert list(record) == schema.schema["required"]
    return record


def test_the_published_schemas_are_current(tmp_path):
    run("schemas", "--out", tmp_path)
    fresh, published = (
        {f.name: f.read_bytes() for f in d.iterdir()} for d in (tmp_path, PUBLISHED)
    )
    assert fresh == published, "Run: sakuin schemas --out docs/schemas"
    for name in RECORDS:
        Draft202012Validator.check_schema(validator(name).schema)


@given(strategies.records)
def test_what_is_sent_is_valid(record):
    validator(type(record).__name__.lower()).validate(orjson.loads(to_json(record)))


@pytest.mark.parametrize(
    ("name", "record", "is_valid"),
    [
        ("article", {"id": 1, "title": None, "author": "unknown fields are ignored"}, True),
        ("article", {"title": "no id"}, False),
        ("click", {"user_id": "u", "item_id": 1, "type": "buy"}, False),
        ("keyword", {"keyword": "k" * 501}, False),
        ("edit", {"id": "1", "action": "pin"}, True),
        ("listing", {"keyword": "k", "model": "m", "items": []}, False),
    ],
)
def test_schemas_tell_good_records_from_bad(name, record, is_valid):
    assert validator(name).is_valid(record) == is_valid


@pytest.mark.parametrize(
    ("name", "command", "filled"),
    [
        ("listing", ["backfill", "--jobs", 1, "--top", 3], "items"),
        ("tags", ["tag"], "tags"),
        ("phrases", ["tag", "--phrases", 2], "phrases"),
    ],
)
def test_real_output_is_valid(sample, model_dir, name, command, filled):
    articles = b"\n".join(map(to_json, sample.articles[:20]))
    done = run(*command, "--model", model_dir, "--articles", "-", "--out", "-", input=articles)
    records = [check_output(name, line) for line in done.stdout_bytes.splitlines()]
    assert any(record[filled] for record in records)


def test_the_workers_reject_is_valid():
    record = SimpleNamespace(topic="t", partition=0, offset=3, key=None, value=b"\xff")
    message = reject_message(SimpleNamespace(topics=Topics()), record, "not JSON")
    assert check_output("reject", message.value)["value_base64"] == "/w=="
