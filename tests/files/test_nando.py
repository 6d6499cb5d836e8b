"""A published table of rare diseases and their descriptions, just as it is."""

from sakuin.events import parse_listing
from tests.cli.runner import run


def test_nando_trains_and_lists(shared_data, tmp_path):
    folder, model = shared_data / "data" / "nando", tmp_path / "model"
    articles = ["--articles", folder / "articles.jsonl.gz"]
    trained = run("train", *articles, "--keywords", folder / "keywords.tsv", "--out", model)
    assert "articles: 1,375 taken, 0 refused" in trained.stderr
    assert "keywords: 2,923 taken, 0 refused" in trained.stderr

    listed = run("backfill", *articles, "--model", model, "--jobs", 1, "--top", 10, "--out", "-")
    pages = {page.keyword: page for page in map(parse_listing, listed.stdout_bytes.splitlines())}
    for disease in "筋萎縮性側索硬化症", "ゴーシェ病", "ミトコンドリア病":
        assert disease in [item.title for item in pages[disease].items]
