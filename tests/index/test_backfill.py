from contextlib import closing
from dataclasses import replace

import pytest

from sakuin import Indexer
from sakuin.events import Article, Click
from sakuin.index.backfill import Backfill
from sakuin.index.settings import ListingSettings
from sakuin.index.versions import in_order
from tests.index.builders import NOW


@pytest.mark.parametrize("processes", [1, 2])
def test_it_ends_where_the_indexer_does(model, model_dir, sample, processes, monkeypatch):
    first = [replace(article, updated_at=None) for article in sample.articles[:200]]
    articles = [
        *first,
        *(replace(old, body=new.body) for old, new in zip(first[:50], first[50:], strict=False)),
        *(Article(article.id, deleted=True) for article in first[::7]),
        *first[::14],
    ]
    indexer = Indexer(model, top=20, clock=lambda: NOW)
    indexer.add(articles)

    monkeypatch.setattr("sakuin.index.batches.BATCH_ARTICLES", 30)
    settings = ListingSettings(top=20)
    with closing(Backfill.of(model_dir, in_order(articles), [], [], settings, processes)) as run:
        assert run.add_clicks([Click("u", first[1].id), Click("u", "?"), Click("v", "?")]) == 2
        assert [page.listing() for page in run.pages(NOW)] == indexer.listings()
    assert any(listing.items for listing in indexer.listings())
