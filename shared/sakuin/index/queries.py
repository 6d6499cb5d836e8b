"""Listings made on request: for any phrase, or of the articles related to one.

Each has two halves, so that shards may be in different processes. The first finds and scores
candidates in the shards at hand; `order` makes one page of the matches from all of them.
"""

import heapq
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from sakuin.events import Article, Item, Keyword
from sakuin.index.article_store import Stored
from sakuin.index.catalog import Catalog
from sakuin.index.duplicates import are_copies, signatures
from sakuin.index.entries import Face, cost_of, entry_of, items_of, reason_of
from sakuin.index.matches import Card, Match
from sakuin.index.page import draw_page
from sakuin.index.scoring import Scorer
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.model import Model
from sakuin.text import keyword_key

# Candidates beyond the number asked for. Each costs a full pass of the model.
SPARE_SEARCHED, SPARE_RELATED = 4, 40
CATCH_UP_ARTICLES = 128
"""A query first lets a shard's indexes catch up, if they are no further behind than this."""


def search(
    model: Model, shards: Sequence[ArticleShard], keyword: Keyword, min_score: float, limit: int
) -> list[Match]:
    key = keyword_key(keyword.keyword)
    scorer = Scorer(model, {key: keyword}, min_score, tagging=False)
    limit += SPARE_SEARCHED
    _catch_up(shards)
    hits = [[(shard, n) for n in shard.retrieval.mentioning(keyword, limit)] for shard in shards]
    in_turn = [hit for row in itertools.zip_longest(*hits) for hit in row if hit]
    near = _nearest(shards, scorer.keyword_set.vectors[0], limit)
    articles = {stored.article.id: stored.article for stored in _fetch(in_turn[:limit] + near)}
    return [
        Match(key, article_id, *scored.scores[key], Card.of(articles[article_id], scored.signature))
        for article_id, scored in scorer.score_by_id(articles.values()).items()
        if key in scored.scores
    ]


def rephrase(model: Model, catalog: Catalog, phrase: str) -> Keyword | None:
    """What to search for when a phrase finds nothing: the keyword of which it is a synonym, or
    else its known words, if they are at least half of it."""
    key = keyword_key(phrase)
    if key in catalog.keywords:
        return None
    for keyword in catalog.keywords.values():
        if phrase in keyword.synonyms:
            return keyword
    labels = (model.analyzer.labels[term] for term in model.analyzer.term_ids(phrase))
    words = [label for label in labels if len(label) > 1]
    known = " ".join(words)
    if 2 * sum(map(len, words)) < len(key.replace(" ", "")) or keyword_key(known) == key:
        return None
    return catalog.keywords.get(keyword_key(known), Keyword(known))


def related(
    model: Model, shards: Sequence[ArticleShard], article: Article, limit: int
) -> list[Match]:
    """The article need not be in any shard. It and its copies are left out."""
    encoded = model.encode([article])
    own = Card.of(article, signatures(encoded.documents.passages)[0])
    _catch_up(shards)
    others = []
    for stored in _fetch(_nearest(shards, encoded.vectors[0], limit + SPARE_RELATED)):
        assert stored.scored is not None
        card = Card.of(stored.article, stored.scored.signature)
        if stored.article.id != article.id and not are_copies(own, card):
            others.append((stored.article, card))
    if not others:
        return []
    scores = model.relatedness(encoded, model.encode([other for other, _ in others]))
    return [
        Match("", other.id, round(score, 4), False, card)
        for (other, card), score in zip(others, scores.tolist(), strict=True)
    ]


def order(
    matches: Iterable[Match],
    catalog: Catalog,
    settings: ListingSettings,
    as_of: datetime,
    limit: int,
    key: str | None = None,
) -> tuple[Item, ...]:
    """The page for a keyword's key, or with none, a page of related articles: these go by
    relevance alone. Blocks, embargoes and the collapse of copies hold as on any page."""
    half_life = None if key is None else settings.half_life
    ranked = {
        i: entry_of(Face(i, card), cost_of(score, card, half_life), score, reason_of(mentioned))
        for _, i, score, mentioned, card in matches
        if card
    }
    blocks = [edit for edit in catalog.edits_on(key or "", as_of) if edit.action == "block"]
    page = draw_page(sorted(ranked.values()), replace(settings, top=limit), as_of, blocks)
    return items_of(page.entries)


def _catch_up(shards: Sequence[ArticleShard]) -> None:
    for shard in shards:
        while 0 < shard.retrieval.behind <= CATCH_UP_ARTICLES:
            shard.retrieval.warm()


def _nearest(
    shards: Sequence[ArticleShard], vector: NDArray[np.float32], limit: int
) -> list[tuple[ArticleShard, int]]:
    found = [
        (cosine, shard, number)
        for shard in shards
        for cosine, number in shard.retrieval.nearest(vector, limit)
    ]
    return [(shard, n) for _, shard, n in heapq.nlargest(limit, found, key=lambda hit: hit[0])]


def _fetch(places: Iterable[tuple[ArticleShard, int]]) -> list[Stored]:
    return [stored for shard, n in dict.fromkeys(places) for stored in shard.store.by_number([n])]
