from dataclasses import replace

import orjson

from sakuin import Indexer
from sakuin.events import Article, ArticleTags, to_json
from sakuin.index.tag_lines import tag_lines


def test_two_processes_give_the_indexers_tags_in_the_files_order(
    model, model_dir, sample, monkeypatch
):
    first = [replace(article, updated_at=None) for article in sample.articles[:200]]
    edited = (replace(old, body=new.body) for old, new in zip(first[:50], first[50:], strict=False))
    articles = [*first, *edited, *(Article(article.id, deleted=True) for article in first[::7])]
    live = [article.id for place, article in enumerate(first) if place % 7]
    with Indexer(model) as indexer:
        indexer.add(articles)
        expected = [to_json(ArticleTags(each, indexer.tags(each))) for each in live]

    monkeypatch.setattr("sakuin.index.batches.BATCH_ARTICLES", 30)
    assert list(tag_lines(model_dir, articles, [], processes=2)) == expected
    assert any(orjson.loads(line)["tags"] for line in expected)
