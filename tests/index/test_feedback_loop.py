"""Synthetic readers visit a page that holds an article which does not belong there."""

import random

import sakuin
from sakuin.events import Article, Click
from tests.index.builders import NOW, ids

KEYWORD = "糖尿病"
BAIT = Article(
    "bait",
    "糖尿病学会の会場で忘れ物",
    "糖尿病学会の会場に傘の忘れ物がありました。糖尿病の講演を聞いた方は受付までお越しください。",
    published_at=NOW,
)


def visit(page, reader, rng):
    """A reader looks at position p with chance 1/p. Even the bait draws a stray click."""
    for position, article_id in enumerate(page[:10], 1):
        yield Click(reader, article_id, NOW, "impression", KEYWORD, position)
        if rng.random() < (0.02 if article_id == BAIT.id else 0.4) / position:
            yield Click(reader, article_id, NOW, "click", KEYWORD, position)


def run(model, articles, clicks=()):
    indexer = sakuin.Indexer(model, top=10, clock=lambda: NOW)
    indexer.add(articles)
    indexer.add_clicks(clicks)
    return indexer


def test_a_wrong_article_sinks_and_retraining_does_not_entrench_it(model, sample):
    articles = [*sample.articles, BAIT]
    indexer, rng, clicks = run(model, articles), random.Random(0), []
    before = ids(indexer.listing(KEYWORD))
    assert BAIT.id in before[:3]
    for hour in range(20):
        page = ids(indexer.listing(KEYWORD))
        batch = [click for n in range(50) for click in visit(page, f"r{hour}-{n}", rng)]
        indexer.add_clicks(batch)
        clicks += batch
    after = ids(indexer.listing(KEYWORD))
    assert BAIT.id not in after[:7]
    boosts = [indexer.explain(KEYWORD, i).placement.feedback.boost for i in before if i != BAIT.id]
    assert all(0.8 < boost < 1.25 for boost in boosts)
    assert any(click.item_id == BAIT.id and click.type == "click" for click in clicks)

    retrained = sakuin.train(articles, sample.keywords, [*sample.clicks, *clicks])
    without_page_clicks = sakuin.train(articles, sample.keywords, sample.clicks)
    assert retrained.id == without_page_clicks.id
    assert BAIT.id not in ids(run(retrained, articles, clicks).listing(KEYWORD))[:7]
