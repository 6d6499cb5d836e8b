"""Final listings from a finite stream of events, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sakuin.clicks.feedback import feedback_from
from sakuin.events import Click
from sakuin.index.batches import article_batches, batched
from sakuin.index.catalog import Catalog
from sakuin.index.database import scratch_database
from sakuin.index.listings import Drawn, Listings
from sakuin.index.parallel import score_batches
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.index.versions import Versioned, winners
from sakuin.model import Model

CLICK_BATCH = 20_000


class Backfill:
    """The worker's two stages, less what no listing needs: the keywords are known from the start,
    so nothing is kept for finding or scoring an article again."""

    def __init__(
        self, model: Model, model_folder: Path, catalog: Catalog, settings: ListingSettings
    ) -> None:
        self._model, self._model_folder = model, model_folder
        self._catalog, self._settings = catalog, settings
        self._db = db = scratch_database()
        self._shard = ArticleShard(model, db, settings, catalog, tagging=False, searchable=False)
        self._listings = Listings(model.id, db, settings, catalog)

    def __len__(self) -> int:
        return len(self._shard)

    def close(self) -> None:
        self._db.close()

    def add_articles(self, records: Iterable[Versioned], processes: int = 1) -> None:
        batches = article_batches(records, lambda record: record.article)
        for batch, scored in score_batches(
            (list(winners(batch).values()) for batch in batches),
            self._model,
            self._model_folder,
            self._catalog.keywords,
            self._settings.min_score,
            processes,
        ):
            output = self._shard.apply([_without_body(record) for record in batch], scored)
            self._listings.apply(output.matches)

    def add_clicks(self, clicks: Iterable[Click]) -> int:
        """Returns how many of them match no article added so far."""
        unmatched = 0
        for batch in batched(clicks, CLICK_BATCH):
            self._listings.apply_feedback(feedback_from(batch))
            counts = Counter(click.item_id for click in batch)
            unmatched += sum(counts[each] for each in self._shard.store.unknown(counts))
        return unmatched

    def pages(self, as_of: datetime) -> Iterator[Drawn]:
        """Every page, sorted by keyword."""
        keywords = self._catalog.keywords
        keys = sorted(keywords, key=lambda key: keywords[key].keyword)
        return filter(None, (self._listings.page(key, as_of) for key in keys))


def _without_body(record: Versioned) -> Versioned:
    """Once an article is scored, its body serves only to tell one version from another."""
    article = record.article
    if not article.body:
        return record
    return replace(record, article=replace(article, body=str(hash(article.body))))
