import orjson
import pytest

from sakuin_stream.demo.site import write_records
from tests.kafka.commands import sakuin


@pytest.fixture
def files(sample, tmp_path):
    for name in "articles", "keywords", "clicks":
        write_records(getattr(sample, name), tmp_path / f"{name}.jsonl")
    return [f"--{name}={tmp_path / name}.jsonl" for name in ("articles", "keywords", "clicks")]


def test_a_table_and_a_page(files, tmp_path):
    done = sakuin("evaluate", *files, "--out", tmp_path / "report.html")
    for words in "Keyword hidden", "Related articles", "BM25", "precision", "hnswlib's recall":
        assert words in done.stdout
        assert words.lower() in (tmp_path / "report.html").read_text("utf-8").lower()


def test_json_is_all_that_goes_to_standard_output(files, tmp_path):
    (labels := tmp_path / "labels.csv").write_text("keyword,id,relevant\nk,a,1\nk,b,perhaps\n")
    options = "--json", "--labels", labels, "--min-score", 0.5, "--held-out", 0.3
    done = sakuin("evaluate", *files[:2], *options)
    report = orjson.loads(done.stdout)
    assert (report["schema"], report["min_score"]) == (1, 0.5)
    assert 0.4 < report["held_out_articles"] / report["training_articles"] < 0.45
    [hidden] = report["measures"]
    methods = [result["method"] for result in hidden["results"]]
    assert methods == ["sakuin", "bm25", "tfidf", "scdv", "talk", "chance"]
    assert hidden["results"][1]["lead"].keys() == {"value", "low", "high"}
    assert report["skipped"][-1]["name"] == "labels"
    assert "labels: 1 taken, 1 refused" in done.stderr


def test_a_refused_run_leaves_the_earlier_page(files, sample, tmp_path):
    write_records(sample.articles[:20], tmp_path / "articles.jsonl")
    (page := tmp_path / "report.html").write_text("earlier")
    done = sakuin("evaluate", *files, "--out", page, check=False)
    assert "at least 150 articles, and got 20" in done.stderr
    done = sakuin("evaluate", *files, "--out", page, "--labels", page, check=False)
    assert "would overwrite the input" in done.stderr
    assert page.read_text() == "earlier"
