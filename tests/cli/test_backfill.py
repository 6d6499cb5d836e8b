import orjson
import pytest

from sakuin.events import parse_listing
from tests.kafka.commands import sakuin


def article(article_id, published_at):
    title = f"ゾルゲルタの話 {article_id}"
    return {"id": article_id, "title": title, "body": "ゾルゲルタ。", "published_at": published_at}


@pytest.fixture
def write(tmp_path):
    def write(name, *records):
        path = tmp_path / f"{name}.jsonl"
        path.write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in records))
        return f"--{name}", path

    return write


def test_files_in_and_sorted_listings_out(model, model_dir, tmp_path, write):
    dates = {"old": "2020-01-01", "new": "2024-01-01", "blocked": "2024-01-01", "x": "2024-07-01"}
    done = sakuin(
        *("backfill", "--model", model_dir, "--out", tmp_path / "out", "--as-of", "2024-06-01"),
        *write("articles", *map(article, dates, dates.values(), strict=True), {"title": "no id"}),
        *write("keywords", {"keyword": "ゾルゲルタ"}),
        *write("edits", {"id": "blocked", "action": "block"}),
        *write("clicks", {"user_id": 1, "item_id": "old"}, {"user_id": 1, "item_id": "gone"}),
    )
    listings = [parse_listing(line) for line in (tmp_path / "out").read_bytes().splitlines()]
    pages = {listing.keyword: [item.id for item in listing.items] for listing in listings}
    assert list(pages) == sorted(["ゾルゲルタ", *(each.keyword for each in model.keywords)])
    assert pages["ゾルゲルタ"] == ["new", "old"]
    assert "4 taken, 1 refused" in done.stderr
    assert "1 of 2 clicks match no article" in done.stderr


def test_a_failed_run_leaves_the_earlier_output(model_dir, tmp_path, write):
    out = tmp_path / "out"
    out.write_text("earlier")
    command = "backfill", "--model", model_dir, "--out", out
    assert "usable" in sakuin(*command, *write("articles", {"title": "x"}), check=False).stderr
    assert "--articles" in sakuin(*command, check=False).stderr
    assert out.read_text() == "earlier"
