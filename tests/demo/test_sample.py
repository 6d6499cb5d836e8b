"""The sample is what it claims to be, so that the cases on it prove something."""

from collections import Counter
from datetime import UTC, datetime

from sakuin.files import read_articles, read_clicks, read_keywords
from sakuin_stream.demo.cases import find
from sakuin_stream.demo.sample import make_sample
from sakuin_stream.demo.site import write_sample


def text(article):
    return article.title + article.body


def test_a_seed_gives_one_sample(sample):
    assert make_sample() == sample
    assert make_sample(seed=1).articles != sample.articles


def test_articles_are_distinct_and_labelled_synthetic(sample):
    articles = sample.articles + sample.new_articles
    for field in "id", "title", "body":
        assert len({getattr(article, field) for article in articles}) == len(articles)
    assert all("合成データ" in article.source for article in articles)


def test_clicks_follow_their_article_and_nothing_is_in_the_future():
    now = datetime(2030, 1, 1, tzinfo=UTC)
    sample = make_sample(now)
    for articles, clicks in (
        (sample.articles, sample.clicks),
        (sample.new_articles, sample.new_clicks),
    ):
        published = {article.id: article.published_at for article in articles}
        assert all(published[click.item_id] <= click.ts <= now for click in clicks)


def test_notices_differ_only_in_the_disease(sample):
    (diabetes,), (asthma,) = (find(sample.new_articles, "webinar", d) for d in ("糖尿病", "喘息"))
    assert text(diabetes).replace("糖尿病", "喘息") == text(asthma)


def test_no_text_holds_both_the_drug_and_its_disease(sample):
    for article in sample.articles + sample.new_articles:
        assert "肺" not in text(article) or "オプジーボ" not in text(article)


def test_no_word_ties_the_drug_to_its_disease_more_than_to_others(sample, model):
    def terms(articles):
        return set(model.analyzer.read(articles).tokens.tolist())

    diseases = [keyword.keyword for keyword in sample.keywords if keyword.type == "disease"]
    used = {name: terms([a for a in sample.articles if name in text(a)]) for name in diseases}
    spread = Counter(term for each in used.values() for term in each)
    shared = terms(find(sample.articles, "handling", "オプジーボ")) & used["肺がん"]
    assert shared
    assert [model.analyzer.labels[term] for term in shared if spread[term] == 1] == []


def test_the_files_read_back_as_the_sample(sample, tmp_path):
    write_sample(sample, tmp_path)
    assert list(read_articles(tmp_path / "articles.jsonl")) == sample.articles
    assert list(read_keywords(tmp_path / "keywords.jsonl")) == sample.keywords
    assert list(read_clicks(tmp_path / "new-clicks.jsonl")) == sample.new_clicks
    assert "synthetic" in (tmp_path / "README.txt").read_text("utf-8")
