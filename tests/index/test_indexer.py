from dataclasses import replace

import pytest

from sakuin import Indexer
from sakuin.errors import ConfigError, DataError
from sakuin.events import Article, Edit
from tests.index.builders import DAY, NOW, ids

STORY = Article(
    "story",
    "糖尿病の新しい治療",
    "糖尿病の患者を対象にした試験の結果が出た。インスリンで血糖が下がった。糖尿病の専門医が解説する。",
    published_at=NOW,
)


@pytest.fixture
def indexer(model):
    with Indexer(model, clock=lambda: NOW) as indexer:
        yield indexer


@pytest.fixture(scope="module")
def full(model, sample):
    with Indexer(model, half_life=None, top=1_000) as indexer:
        indexer.add(sample.articles)
        yield indexer


def test_each_change_returns_the_listings_that_changed(indexer):
    changed = indexer.add([STORY])
    assert "糖尿病" in [listing.keyword for listing in changed]
    assert all(ids(listing) == ["story"] for listing in changed)
    assert indexer.add([STORY]) == []
    assert indexer.tags("story")[0].keyword == "糖尿病"
    assert [(each.keyword, ids(each)) for each in indexer.remove("story")] == [
        (each.keyword, []) for each in changed
    ]


def test_a_keyword_that_training_never_saw_lists_its_mentions(indexer):
    indexer.add([{"id": 1, "title": "ゾルゲルタ"}, {"id": 2, "title": "Zolgerta approved"}])
    (listing,) = indexer.add_keywords(["ゾルゲルタ"])
    assert [(item.id, item.reason) for item in listing.items] == [("1", "mention")]
    (listing,) = indexer.add_keywords([{"keyword": "ゾルゲルタ", "synonyms": ["Zolgerta"]}])
    assert sorted(ids(listing)) == ["1", "2"]
    indexer.remove_keywords("ゾルゲルタ")
    with pytest.raises(DataError, match="not a keyword"):
        indexer.listing("ゾルゲルタ")


@pytest.mark.parametrize("text", ["", "🙂🙂", "\0", "\ud800", "<p></p>", "ゾゾゾ"])
def test_an_article_with_no_known_word_is_kept_and_listed_nowhere(indexer, text):
    assert indexer.add([Article("odd", text, text)]) == []
    assert (len(indexer), indexer.related("odd")) == (1, ())
    indexer.search("糖尿病")
    assert indexer.remove("odd") == []


def test_search_finds_most_of_the_top_of_a_page(full):
    found, page = ids(full.search("糖尿病", 10)), ids(full.listing("糖尿病"))
    assert len(found) == 10
    assert set(found) <= set(page)


def test_search_takes_any_phrase_and_makes_no_keyword(indexer, model):
    indexer.add([STORY, Article("rare", '100% "C/C++" OR NOT?')])
    assert ids(indexer.search('100% "C/C++" OR NOT?')) == ["rare"]
    assert ids(indexer.search("ぬるぽがっ")) == []
    assert len(indexer.listings()) == len(model.keywords)


def test_related_articles_of_a_cold_one_share_its_subject(full):
    related = full.related(STORY, 5)
    assert len(related) == 5
    assert len({item.id for item in related} & set(ids(full.listing("糖尿病")))) >= 4


def test_related_articles_leave_out_copies_blocks_and_embargoes(indexer):
    other = Article("other", "糖尿病と血糖", "糖尿病の食事とインスリン。")
    later = replace(other, id="later", title="糖尿病の薬", published_at=NOW + DAY)
    indexer.add([STORY, replace(STORY, id="copy"), other, later])
    assert [item.id for item in indexer.related("story")] == ["other"]
    indexer.edit([Edit("other", "block")])
    assert indexer.related("story") == ()


def test_explain_names_the_step_at_which_an_article_fell_out(model):
    def variant(name, days):
        return replace(STORY, id=name, title=f"糖尿病 {name}", published_at=NOW + days * DAY)

    indexer = Indexer(model, top=2, half_life=DAY, clock=lambda: NOW)
    indexer.add([STORY, replace(STORY, id="the copy"), Article("empty")])
    indexer.add([variant("second", -9), variant("third", -20), variant("early", 1)])
    indexer.add([variant("unwanted", 0)])
    indexer.edit([Edit("unwanted", "block", "糖尿病")])
    steps = {
        "story": "listed",
        "the copy": "duplicate",
        "third": "below_top",
        "early": "embargoed",
        "unwanted": "blocked",
        "empty": "not_candidate",
    }
    assert {name: indexer.explain("糖尿病", name).step for name in steps} == steps
    second = indexer.explain("糖尿病", "second")
    assert (second.placement.position, second.evidence.in_title) == (2, 1)
    assert second.placement.freshness == pytest.approx(2**-9)


def test_explain_says_when_the_score_is_too_low(model):
    indexer = Indexer(model, min_score=1)
    indexer.add([Article("a", "花粉の季節", "くしゃみの話。糖尿病にも一言。")])
    assert indexer.explain("糖尿病", "a").step == "low_score"


def test_ids_may_be_numbers_and_articles_dicts(model, sample):
    first, *others = sample.new_articles
    record = {"id": 123, "title": first.title, "body": first.body}
    with Indexer(model) as indexer:
        indexer.add([record, *others])
        assert indexer.related(123) == indexer.related(record) == indexer.related("123") != ()
        assert indexer.tags(123) == indexer.tags("123")


def test_a_length_of_time_given_as_text_is_refused(model):
    with pytest.raises(ConfigError, match="timedelta"):
        Indexer(model, half_life="90d")
