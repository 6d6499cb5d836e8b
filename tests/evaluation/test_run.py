from dataclasses import replace

import pytest

from sakuin import Article, ConfigError, DataError
from sakuin.evaluation import Label, evaluate, to_html
from sakuin.files import read_articles
from sakuin_stream.cli.tables.evaluation import show_evaluation


def reasons(evaluation):
    return {each.name: each.reason for each in evaluation.skipped}


def test_every_method_learns_something_and_sakuin_beats_search(evaluation):
    names = [measure.name for measure in evaluation.measures]
    assert names == ["hidden", "readers", "readers_unnamed", "related"]
    for measure in evaluation.measures:
        chance = measure.result("chance").ndcg
        for method in "sakuin", "tfidf", "scdv", "talk":
            assert measure.result(method).ndcg.low > chance.value, (measure.name, method)
        assert measure.result("bm25").lead.low > 0
    assert evaluation.measure("hidden").result("bm25").ndcg.value < 0.2
    assert evaluation.measure("readers").result("bm25").ndcg.value > 0.5
    assert evaluation.hnswlib_recall.of_articles.value > 0.95


def test_page_lengths_agree_and_shrink_as_the_minimum_score_rises(evaluation):
    measure = evaluation.measure("readers")
    assert measure.queries == evaluation.keywords
    assert measure.pages.length.value == pytest.approx(evaluation.pages.mean_length, abs=0.01)
    lengths = [page.length.value for page in measure.pages_by_min_score]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] > lengths[-1]


def test_clicks_on_held_out_articles_teach_no_method_anything(sample, evaluation):
    old = {one.id for one in sample.articles if one.published_at < evaluation.split_at}
    clicks = [click for click in sample.clicks if click.item_id in old]
    labels = [
        Label(keyword.keyword, article.id)
        for article in sample.articles
        for keyword in sample.keywords
        if keyword.keyword in article.title
    ]
    blind = evaluate(reversed(sample.articles), sample.keywords, clicks, labels)
    assert blind.measure("hidden") == evaluation.measure("hidden")
    assert "No held-out article has a reader" in reasons(blind)["related"]
    assert blind.measure("labels").result("bm25").ndcg.value > 0.7
    assert f"of {len(labels)} labels are on a known keyword" in blind.notes[-1]


def test_what_the_data_cannot_tell_is_skipped_with_the_reason(sample, capsys):
    articles = [replace(one, published_at=None) for one in sample.articles[:150]]
    keywords = ["糖尿病", "喘息", "ゾルゲルタ"]
    found = evaluate([*articles, Article("blank")], keywords, labels=[Label("喘息", "gone")])
    assert (found.measures, found.split_at) == ((), None)
    assert reasons(found)["hidden"].startswith("It needs 10 keywords")
    assert reasons(found)["readers"] == "It needs clicks on these articles."
    assert reasons(found)["labels"].endswith("found none.")
    show_evaluation(found)
    for shown in capsys.readouterr().out, to_html(found):
        assert "Keyword hidden: not measured." in shown


def test_an_archive_of_copies_is_refused(sample):
    articles = [replace(sample.articles[n % 50], id=str(n), published_at=None) for n in range(200)]
    with pytest.raises(DataError, match="copies of others"):
        evaluate(articles, sample.keywords)


@pytest.mark.parametrize("share", [0, 20, float("nan")])
def test_a_share_that_makes_no_sense_is_refused(share):
    with pytest.raises(ConfigError, match="held-out must be"):
        evaluate([], [], held_out=share)


def test_on_real_text_a_hidden_keyword_defeats_search_but_not_the_others(shared_data):
    articles = list(read_articles(shared_data / "data/citeulike-a/articles.jsonl.gz"))
    keywords = "gene protein network web evolution brain cell genome social learning sequence user"
    found = evaluate([one for one in articles if one.body][:600], keywords.split())
    hidden = found.measure("hidden")
    assert hidden.result("bm25").ndcg.value < 0.1
    for method in "sakuin", "tfidf", "scdv":
        assert hidden.result(method).ndcg.low > hidden.result("chance").ndcg.high
