"""The tags of a finite stream of articles, as the records that the tags topic would end with."""

from collections.abc import Iterable
from dataclasses import replace

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Article, ArticlePhrases, ArticleTags, Keyword, to_json
from sakuin.index.batches import article_batches
from sakuin.index.versions import in_order, winners
from sakuin.model import Model
from sakuin.tagging import Tagger, keyphrases


def tag_lines(
    model: Model,
    articles: Iterable[Article],
    keywords: Iterable[Keyword],
    phrases: int = 0,
    encoder: SentenceEncoder | None = None,
) -> list[bytes]:
    """JSON for each live article, with that many free keyphrases."""
    keyword_set = model.keyword_set(keywords)
    tagger = Tagger(model, keyword_set, encoder)
    # Which version of an id wins is known only at the end, so lines wait, without the text.
    lines: list[bytes] = []
    versions: list[Article] = []
    for batch in article_batches(articles, lambda article: article):
        ids, encoded = [article.id for article in batch], model.encode(batch)
        tags = tagger.tag(encoded, model.match(encoded, keyword_set).mentions)
        if phrases:
            found = keyphrases(model, batch, phrases, encoder)
            lines += map(to_json, map(ArticlePhrases, ids, tags, found))
        else:
            lines += map(to_json, map(ArticleTags, ids, tags))
        versions += (replace(article, title="", body="") for article in batch)
    won = winners(in_order(versions)).values()
    return [lines[version.arrival.offset] for version in won if not version.article.deleted]
