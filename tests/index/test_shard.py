import sqlite3
from dataclasses import replace

import pytest

from sakuin.events import Article, Keyword
from sakuin.index.catalog import Catalog
from sakuin.index.database import STATE_FORMAT, remembered
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import RULES, ArticleShard
from sakuin.index.versions import in_order
from tests.index.builders import DAY, NOW

STORY = Article("story", "糖尿病の治療", "糖尿病ではインスリンで血糖を管理する。", updated_at=NOW)


@pytest.fixture
def catalog(model):
    return Catalog.of(model.keywords)


@pytest.fixture
def db():
    return sqlite3.connect(":memory:")


@pytest.fixture
def open_shard(model, catalog, db):
    def open_shard(catalog=catalog, **settings):
        return ArticleShard(model, db, ListingSettings(**settings), catalog)

    return open_shard


def test_a_delete_retracts_every_match_and_the_tags(open_shard):
    shard = open_shard()
    added, deleted = (shard.apply([r]) for r in in_order([STORY, Article("story", deleted=True)]))
    assert "糖尿病" in [tag.keyword for tag in added.tags["story"].tags]
    assert {(m.key, m.card) for m in deleted.matches} == {(m.key, None) for m in added.matches}
    assert (deleted.tags, len(shard), shard.get("story")) == ({"story": None}, 0, None)


def test_a_stale_version_has_the_winner_written_again_once(open_shard):
    shard = open_shard()
    new, stale = in_order([STORY, replace(STORY, title="古い", updated_at=NOW - DAY)])
    first = shard.apply([new])
    assert first.rewrites == []
    output = shard.apply([stale])
    assert (output.matches, output.rewrites) == ([], [new])
    assert shard.apply(output.rewrites).rewrites == []
    assert shard.restate(["story", "absent"]) == first == next(shard.restate_all())


def test_a_new_keyword_gets_its_articles_before_the_scan(open_shard, catalog, sample):
    shard = open_shard()
    rare = Article("rare", "ゾルゲルタが承認", "ゾルゲルタは新しい薬だ。")
    shard.apply(list(in_order([rare, *sample.articles[:300]])))
    while shard.retrieval.behind:
        shard.retrieval.warm()
    output = shard.set_catalog(catalog.with_keywords([Keyword("ゾルゲルタ")]))
    assert [(m.key, m.id, m.mentioned) for m in output.matches] == [("ゾルゲルタ", "rare", True)]
    assert shard.scanning


def test_a_restart_scans_only_if_the_keywords_changed(open_shard, catalog):
    open_shard().apply(list(in_order([STORY])))
    assert not open_shard().scanning
    assert open_shard(catalog.with_keywords([Keyword("血糖を管理")])).scanning


def test_articles_are_scored_again_under_new_rules(open_shard, monkeypatch):
    open_shard().apply(list(in_order([STORY])))
    monkeypatch.setattr("sakuin.index.shard.RULES", RULES + 1)
    assert open_shard().scanning


def test_the_text_lookup_of_format_1_is_rebuilt(open_shard, db):
    open_shard().apply(list(in_order([STORY, replace(STORY, id="gone")])))
    db.executescript("""
        DROP TABLE title_lookup; DROP TABLE text_lookup;
        CREATE VIRTUAL TABLE lookup USING fts5 (
            title, body, content='', detail=column, columnsize=0, tokenize='porter ascii');
        INSERT INTO lookup (rowid, title, body) VALUES (1, '糖尿 尿病', ''), (2, '糖尿 尿病', '');
        DELETE FROM index_meta WHERE name = 'text_lookup_last';
        REPLACE INTO index_meta VALUES ('format', 1), ('lookup_last', 2);
    """)
    shard = open_shard()
    shard.apply(list(in_order([Article("gone", deleted=True)], start=2)))
    while shard.retrieval.behind:
        shard.retrieval.warm()
    assert open_shard().retrieval.mentioning(Keyword("インスリン"), 10) == [1]
    assert not db.execute("SELECT * FROM sqlite_master WHERE name LIKE 'lookup%'").fetchall()
    assert remembered(db, "format", None) == STATE_FORMAT


def test_retention_drops_dated_articles_for_good(open_shard):
    shard = open_shard(retention=5 * DAY)
    old, undated = in_order([replace(STORY, published_at=NOW - 6 * DAY), replace(STORY, id="u")])
    shard.apply([old, undated])
    assert shard.expire(NOW).tags == {"story": None}
    assert shard.apply([old]).matches == []
    assert len(shard) == 1


def test_a_saved_neighbour_index_is_brought_up_to_date(open_shard, model, tmp_path):
    shard = open_shard()
    *early, delete, late = in_order(
        [STORY, replace(STORY, id="b"), Article("b", deleted=True), replace(STORY, id="c")]
    )
    shard.apply(early)
    shard.retrieval.save(tmp_path)
    shard.apply([delete, late])
    shard = open_shard()
    assert shard.retrieval.load(tmp_path)
    shard.retrieval.warm()
    near = shard.retrieval.nearest(model.encode([STORY]).vectors[0], 10)
    assert len(near) == 2
    assert {s.article.id for s in shard.store.by_number(n for _, n in near)} == {"story", "c"}
