import orjson
import pytest
from typer.testing import CliRunner

import sakuin
from sakuin_stream.cli.app import app
from sakuin_stream.demo.site import write_records


def run(*arguments, code=0):
    result = CliRunner().invoke(app, [*map(str, arguments)])
    assert result.exit_code == code, result.output
    return result


@pytest.fixture
def files(sample, tmp_path):
    write_records(sample.articles[:150], tmp_path / "articles.jsonl")
    (tmp_path / "keywords.txt").write_text("糖尿病\n喘息\n", "utf-8")
    return "--articles", tmp_path / "articles.jsonl", "--keywords", tmp_path / "keywords.txt"


@pytest.mark.parametrize(
    "command", [["neighbours", "肺癌"], ["analogy", "糖尿病", "インスリン", "片頭痛"], ["clusters"]]
)
def test_the_table_shows_what_the_json_holds(model_dir, command):
    command = ["words", *command, "--model", model_dir, "--limit", 3]
    (rows,) = orjson.loads(run(*command, "--json").stdout).values()
    shown = rows[0].get("words") or [row["word"] for row in rows]
    table = run(*command).stdout
    assert len(shown) == 3
    assert all(word in table for word in shown)


def test_an_unknown_word_is_one_message(model_dir):
    assert "no vector" in run("words", "neighbours", "xyzzy", "--model", model_dir, code=1).stderr


def test_suggestions_come_from_the_newest_versions(model_dir, tmp_path):
    rows = [{"id": n, "title": "痛風と喘息（BA）"} for n in range(5)] + [{"id": 0, "deleted": True}]
    write_records(rows, tmp_path / "a.jsonl")
    done = run(
        "words", "suggest", "--model", model_dir, "--articles", tmp_path / "a.jsonl", "--json"
    )
    found = orjson.loads(done.stdout)
    assert {row["keyword"]: row["articles"] for row in found["keywords"]}["痛風"] == 4
    assert found["synonyms"][0] == {
        "keyword": "喘息",
        "synonym": "BA",
        "evidence": "brackets",
        "articles": 4,
    }


def test_training_takes_the_word_options(files, tmp_path):
    (tmp_path / "v.txt").write_text("1 8\n肺がん 1 2 3 4 5 6 7 8\n", "utf-8")
    options = "--vectors", tmp_path / "v.txt", "--learn-phrases", "--word-objective", "hierarchical"
    run("train", *files, "--out", tmp_path / "model", "--word-epochs", 2, *options)
    model = sakuin.Model.load(tmp_path / "model")
    assert model.scdv.word_vectors.shape[1] == 8
    assert any(" " in term for term in model.analyzer.vocabulary)
    (page,) = sakuin.Indexer(model).add([{"id": "new", "title": "糖尿病"}])
    assert page.keyword == "糖尿病"
