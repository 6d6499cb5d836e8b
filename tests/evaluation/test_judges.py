from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from sakuin import Article, Keyword
from sakuin.evaluation import judges
from sakuin.evaluation.collection import read_collection
from sakuin.text import MentionFinder


def position(model, keyword):
    return [one.keyword for one in model.keywords].index(keyword)


def test_a_title_or_three_mentions_is_right_and_a_passing_one_is_not_judged(model):
    texts = [("喘息の話", ""), ("話", "喘息。喘息。喘息。"), ("話", "喘息。"), ("話", "天気。")]
    found = judges.by_mentions(read_collection(model, [Article("a", *text) for text in texts]), 0)
    assert found.queries.tolist() == [position(model, "喘息")]
    np.testing.assert_array_equal(found.gains, [[1, 1, np.nan, 0]])


def test_hiding_takes_every_spelling_and_leaves_the_other_words():
    keywords = [Keyword("肺がん", synonyms=("lung cancer",)), Keyword("オプジーボ")]
    article = Article("a", "肺癌とオプジーボ", "Lung cancers and lung lung cancer cancer")
    (first, [cut]), (second, [other]) = judges.hiding([article], keywords)
    assert (first.tolist(), second.tolist()) == ([0], [1])
    assert cut.title.strip(" |") == "とオプジーボ"
    assert "and" in cut.body
    assert not MentionFinder(keywords[:1]).spans(cut.body)
    assert (other.title.strip(" |"), other.body) == ("肺癌と", article.body)


def test_each_keyword_is_hidden_once_and_the_model_finds_no_trace(model, sample):
    whole, hidden = read_collection(model, sample.articles[:80]), []
    for keywords, articles in judges.hiding(whole.articles, model.keywords):
        assert whole.mentions[:, keywords].nnz
        assert not read_collection(model, articles).mentions[:, keywords].nnz
        hidden += keywords.tolist()
    assert sorted(hidden) == list(range(len(model.keywords)))


def matrix(*columns, readers=100):
    return csr_array(np.array([np.isin(range(readers), c) for c in columns], np.float32).T)


def test_readers_vouch_for_what_a_keywords_followers_read_and_not_for_what_everyone_reads():
    followers, everyone = range(10), range(100)
    earlier, named = matrix(followers, everyone, everyone), csr_array([[3.0], [0], [0]])
    later = matrix(followers, everyone, range(50, 70), [0, 1], [0, 1, 50, 51])
    gains = judges.by_readers(earlier, later, named, 0).gains
    np.testing.assert_array_equal(gains, [[1, 0, 0, np.nan, 0]])


def test_random_clicks_vouch_for_next_to_nothing():
    random = np.random.default_rng(0)
    earlier, later, named = (
        csr_array((random.random(shape) < 0.05).astype(np.float32))
        for shape in ((500, 200), (500, 50), (200, 20))
    )
    assert np.nanmean(judges.by_readers(earlier, later, named, 0).gains) < 0.003


def test_related_articles_gain_by_the_cosine_of_their_readers():
    found = judges.by_shared_readers(matrix(range(4), range(16), [3, 50], [0]), 0)
    assert sorted(found.queries) == [0, 1, 2]
    row = found.queries.tolist().index(0)
    np.testing.assert_array_equal(found.gains[row], [np.nan, 0.5, 0, np.nan])
    assert sorted(found.queries[found.telling]) == [0, 1]


def test_a_copy_of_a_training_article_is_not_cold(model, sample):
    seen, new = sample.articles[:2]
    held_out = [replace(seen, id="copy"), new, replace(new, id="again")]
    cold = read_collection(model, held_out).without_copies(read_collection(model, [seen]))
    assert [one.id for one in cold.articles] == [new.id]
    np.testing.assert_array_equal(cold.vectors, model.encode([new]).vectors)
