import orjson
import pytest

from sakuin import train
from sakuin.events import to_json
from sakuin_stream.kafka import read_listings, send
from tests.kafka.commands import on, produce, sakuin


@pytest.fixture(scope="module")
def articles(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("diff") / "articles.jsonl"
    path.write_bytes(b"\n".join(map(to_json, sample.articles)))
    return path


@pytest.fixture(scope="module")
def new_model(sample, tmp_path_factory):
    """It has seen no clicks, and lacks the first keyword."""
    folder = tmp_path_factory.mktemp("diff") / "model"
    train(sample.articles, sample.keywords[1:]).save(folder)
    return folder


def by_keyword(lines):
    return {row["keyword"]: row for row in map(orjson.loads, lines.splitlines())}


def ids(rows):
    return {row["id"] for row in rows}


def test_the_old_pages_can_be_live_or_saved_or_a_models(
    cluster, sample, articles, model_dir, new_model, tmp_path
):
    files = ["--articles", articles]
    saved = tmp_path / "old.jsonl"
    sakuin("backfill", "--model", model_dir, *files, "--out", saved)
    old = by_keyword(saved.read_bytes())
    new = by_keyword(sakuin("backfill", "--model", new_model, *files, "--out", "-").stdout)
    send(cluster, articles=sample.articles)
    for keyword, listing in old.items():
        produce(cluster.connection, cluster.topics.listings, [listing], keyword)
    published = read_listings(cluster)

    live, *others = (
        by_keyword(sakuin("diff", "--model", new_model, *source).stdout)
        for source in (on(cluster), ["--against", saved, *files], ["--against", model_dir, *files])
    )

    assert others == [live, live]
    assert read_listings(cluster) == published
    assert live.pop(sample.keywords[0].keyword)["change"] == "removed"
    assert live
    for keyword, difference in live.items():
        before, after = ids(old[keyword]["items"]), ids(new[keyword]["items"])
        assert ids(difference["entered"]) == after - before
        assert ids(difference["left"]) == before - after


def test_a_file_that_holds_no_listings_is_named(articles, model_dir):
    done = sakuin("diff", "--model", model_dir, "--against", articles, check=False)
    assert f"{articles}, line 1: not a listing" in done.stderr
