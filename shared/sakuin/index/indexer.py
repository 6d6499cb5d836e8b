"""The whole engine in one process."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import batched
from typing import Any, Self

from threadpoolctl import ThreadpoolController

from sakuin.clicks.feedback import feedback_from
from sakuin.errors import DataError
from sakuin.events import Article, Item, Keyword, Listing, Tag
from sakuin.files import Source, read_articles, read_clicks, read_edits, read_keywords
from sakuin.index import queries
from sakuin.index.batches import article_batches
from sakuin.index.catalog import Catalog
from sakuin.index.database import scratch_database
from sakuin.index.explanation import Explanation, explain
from sakuin.index.listings import Listings
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.index.versions import in_order
from sakuin.model import Model
from sakuin.text import keyword_key

_DEFAULTS = ListingSettings()
_BLAS = ThreadpoolController().select(user_api="blas")


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """The products are small, so BLAS's other threads would only spin between them."""
    with _BLAS.limit(limits=1):
        yield


class Indexer:
    """Live listings for a model's keywords, with no broker.

    Each method that changes something returns the listings that changed. Each takes a file's path,
    or records, or dicts. State is kept in a temporary file, and goes with the indexer. Use it from
    one thread at a time.
    """

    def __init__(
        self,
        model: Model,
        *,
        top: int = _DEFAULTS.top,
        min_score: float = _DEFAULTS.min_score,
        half_life: timedelta | None = _DEFAULTS.half_life,
        retention: timedelta | None = _DEFAULTS.retention,
        feedback_window: timedelta = _DEFAULTS.feedback_window,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._model, self._clock = model, clock
        self._settings = ListingSettings(top, min_score, half_life, retention, feedback_window)
        self._catalog = Catalog.of(model.keywords)
        self._db = scratch_database()
        self._shard = ArticleShard(model, self._db, self._settings, self._catalog)
        self._listings = Listings(model.id, self._db, self._settings, self._catalog)
        self._records = 0
        self.refresh()  # an empty page is not news

    def __len__(self) -> int:
        return len(self._shard)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @_on_one_thread()
    def add(self, articles: Source) -> list[Listing]:
        """Add or update articles."""
        records = in_order(read_articles(articles), self._records)
        for batch in article_batches(records, lambda record: record.article):
            self._records += len(batch)
            self._listings.apply(self._shard.apply(batch).matches)
        return self.refresh()

    def remove(self, ids: str | Iterable[str]) -> list[Listing]:
        return self.add({"id": each, "deleted": True} for each in _several(ids))

    def add_keywords(self, keywords: Source) -> list[Listing]:
        """Add or redefine keywords. Every stored article is scored again."""
        return self._set_catalog(self._catalog.with_keywords(read_keywords(keywords)))

    def remove_keywords(self, keywords: str | Iterable[str]) -> list[Listing]:
        return self.add_keywords(Keyword(each, deleted=True) for each in _several(keywords))

    def add_clicks(self, clicks: Source) -> list[Listing]:
        """Take in clicks and impressions. Only those that name a keyword move its page."""
        for batch in batched(read_clicks(clicks), 10_000, strict=False):
            self._listings.apply_feedback(feedback_from(batch))
        return self.refresh()

    def edit(self, edits: Source) -> list[Listing]:
        """Pin, block or clear articles."""
        return self._set_catalog(self._catalog.with_edits(read_edits(edits)))

    def refresh(self) -> list[Listing]:
        """Follow the clock: embargoes lift, and pins, old articles and feedback expire."""
        now = self._clock()
        while self._settings.retention and (expired := self._shard.expire(now)).rewrites:
            self._listings.apply(expired.matches)
        changed = self._listings.render(now)
        return _by_keyword(page.listing() for page in changed.values() if page)

    def listing(self, keyword: str) -> Listing:
        page = self._listings.page(self._live_key(keyword), self._clock())
        assert page is not None
        return page.listing()

    def listings(self) -> list[Listing]:
        return _by_keyword(self.listing(each.keyword) for each in self._catalog.keywords.values())

    def tags(self, article_id: str) -> tuple[Tag, ...]:
        article_id = self._stored(article_id).id
        tags = self._shard.restate([article_id]).tags[article_id]
        return tags.tags if tags else ()

    @_on_one_thread()
    def search(self, phrase: str, limit: int = 20) -> Listing:
        """A listing for any phrase, from the likeliest candidates. No keyword is made."""
        known = self._catalog.keywords.get(keyword_key(phrase))
        items = self._search(known or next(read_keywords([Keyword(phrase)])), limit)
        if not items and (other := queries.rephrase(self._model, self._catalog, phrase)):
            items = tuple(replace(item, reason="similar") for item in self._search(other, limit))
        return Listing(keyword=phrase, model=self._model.id, items=items)

    @_on_one_thread()
    def related(self, article: str | Article | dict[str, Any], limit: int = 10) -> tuple[Item, ...]:
        """Articles like the one with this id, or like one that was never added."""
        is_record = isinstance(article, Article | dict)
        asked = next(read_articles([article])) if is_record else self._stored(str(article))
        matches = queries.related(self._model, self._warm_shards(), asked, limit)
        return queries.order(matches, self._catalog, self._settings, self._clock(), limit)

    @_on_one_thread()
    def explain(self, keyword: str, article_id: str) -> Explanation:
        """Why an article is on a keyword's page, or at which step it fell out."""
        key, article = self._live_key(keyword), self._stored(article_id)
        evidence = self._model.explain(article, self._catalog.keywords[key])
        placement = self._listings.placement(key, article.id, self._clock())
        return explain(evidence, placement, self._settings)

    def _search(self, keyword: Keyword, limit: int) -> tuple[Item, ...]:
        settings, key = self._settings, keyword_key(keyword.keyword)
        found = queries.search(self._model, self._warm_shards(), keyword, settings.min_score, limit)
        return queries.order(found, self._catalog, settings, self._clock(), limit, key)

    @_on_one_thread()
    def _set_catalog(self, catalog: Catalog) -> list[Listing]:
        self._catalog = catalog
        self._listings.set_catalog(catalog)
        self._listings.apply(self._shard.set_catalog(catalog).matches)
        while self._shard.scanning:
            self._listings.apply(self._shard.scan().matches)
        return self.refresh()

    def _warm_shards(self) -> list[ArticleShard]:
        while self._shard.retrieval.behind:
            self._shard.retrieval.warm()
        return [self._shard]

    def _live_key(self, keyword: str) -> str:
        if (key := keyword_key(keyword)) not in self._catalog.keywords:
            raise DataError(f"{keyword!r} is not a keyword. Use add_keywords, or search.")
        return key

    def _stored(self, article_id: str) -> Article:
        if (article := self._shard.get(str(article_id))) is None:
            raise DataError(f"No article has the id {article_id!r}. Add it first.")
        return article


def _several(names: str | Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _by_keyword(listings: Iterable[Listing]) -> list[Listing]:
    return sorted(listings, key=lambda listing: listing.keyword)
