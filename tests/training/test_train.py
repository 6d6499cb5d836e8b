import random
from dataclasses import replace

import numpy as np
import pytest

import sakuin
from sakuin import Article, Click, ConfigError, DataError, Keyword, TrainConfig, WordsConfig
from sakuin.training.corpus import LEAST_ARTICLES, choose_articles
from tests.embedding.tiny_encoder import write_encoder


def shuffled(records):
    return random.Random(0).sample(records, len(records))


def test_the_order_of_the_input_and_clicks_on_listings_change_nothing(model, sample):
    on_listings = [Click(c.user_id, sample.articles[0].id, keyword="喘息") for c in sample.clicks]
    again = sakuin.train(
        shuffled(sample.articles), shuffled(sample.keywords), shuffled(sample.clicks + on_listings)
    )
    assert again.id == model.id


def test_length_is_not_taken_for_relevance_where_few_articles_have_readers(model, sample):
    few = {article.id for article in sample.articles[::3]}
    clicks = [click for click in sample.clicks if click.item_id in few]
    assert "length" in model.reranker.features
    assert "length" not in sakuin.train(sample.articles, sample.keywords, clicks).reranker.features


def test_the_least_that_is_asked_for_is_enough(sample):
    articles = sample.articles[:LEAST_ARTICLES]
    model = sakuin.train(articles, sample.keywords, sample.clicks[:40])
    listings = sakuin.Indexer(model).add([{"id": "a", "title": "喘息の治療"}])
    assert any(listing.keyword == "喘息" and listing.items for listing in listings)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a, k: (a[:49], k), "at least 50 articles with text, and found 49"),
        (lambda a, k: ([Article(one.id) for one in a], k), "50 articles with text, and found 0"),
        (lambda a, k: ([Article(one.id, "喘息") for one in a], k), "50 different words"),
        (lambda a, k: (a, [Keyword("ゾルゲルタ")]), "10 articles that mention a keyword"),
        (lambda a, k: (a, [replace(k[0], deleted=True)]), "at least 1 keyword"),
    ],
)
def test_too_little_data_is_told_how_much_is_needed(sample, change, message):
    with pytest.raises(DataError, match=message):
        sakuin.train(*change(sample.articles, sample.keywords))


def test_a_large_input_is_sampled_the_same_way_in_any_order(sample):
    chosen = choose_articles(sample.articles, 60)
    assert len(chosen) == 60
    assert choose_articles(shuffled(sample.articles), 60) == chosen


def test_the_last_version_of_an_article_is_the_one_learned_from():
    records = [
        Article("a", "old"),
        Article("b", "b"),
        Article("a", "new"),
        Article("b", deleted=True),
    ]
    assert choose_articles(records, 10) == [Article("a", "new")]


def test_learned_phrases_become_terms(model, sample):
    config = TrainConfig(words=WordsConfig(phrases=True))
    joined = sakuin.train(sample.articles, sample.keywords, config=config)
    assert set(joined.analyzer.vocabulary) - set(model.analyzer.vocabulary)


def test_an_encoder_becomes_a_feature_and_is_found_again(sample, tmp_path):
    (tmp_path / "encoder").mkdir()
    encoder = write_encoder(tmp_path / "encoder", {"webinar": [3, 0], "asthma": [0, 4]})
    config = TrainConfig(encoder=str(encoder))
    sakuin.train(sample.articles, sample.keywords, config=config).save(tmp_path / "model")
    model = sakuin.Model.load(tmp_path / "model")
    article = Article("a", "asthma 喘息")
    assert np.array_equal(model.encode([article]).sentences, [[0, 127]])
    assert "encoder" in dict(model.explain(article, Keyword("asthma")).contributions)


@pytest.mark.parametrize("wrong", [{"features": ("colour",)}, {"temperature": 0}])
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(ConfigError):
        TrainConfig(**wrong)
