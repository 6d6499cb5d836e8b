"""Final listings from a finite stream of events, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Self

from sakuin.clicks.feedback import feedback_from
from sakuin.events import Click, Edit, Keyword
from sakuin.index.batches import article_batches
from sakuin.index.catalog import Catalog
from sakuin.index.database import scratch_database
from sakuin.index.listings import Drawn, Listings
from sakuin.index.parallel import Work, Workload
from sakuin.index.scoring import Scored, Scorer
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.index.versions import Versioned, winners
from sakuin.model import Model
from sakuin.ranking.reranker import load_xgboost_alone

CLICK_BATCH = 20_000


class Backfill:
    """The worker's two stages, less what no listing needs: the keywords are known from the start,
    so nothing is kept for finding or scoring an article again."""

    def __init__(self, model: Model, catalog: Catalog, settings: ListingSettings) -> None:
        self.catalog = catalog
        self._db = db = scratch_database()
        self._shard = ArticleShard(model, db, settings, catalog, tagging=False, searchable=False)
        self._listings = Listings(model.id, db, settings, catalog)

    @classmethod
    def of(
        cls,
        model_folder: Path,
        articles: Iterable[Versioned],
        keywords: Sequence[Keyword],
        edits: Iterable[Edit],
        settings: ListingSettings,
        processes: int | None = None,
    ) -> Self:
        """With every article scored. `keywords` add to the model's."""
        batches = article_batches(articles, lambda record: record.article)
        newest = (list(winners(batch).values()) for batch in batches)
        prepare = partial(_scoring, model_folder, keywords, settings.min_score)
        with closing(Workload(newest, prepare, processes)) as workload:
            model, catalog = _load(model_folder, keywords)
            self = cls(model, catalog.with_edits(edits), settings)
            for batch, scored in workload.results(self._shard.scorer.score_by_id):
                output = self._shard.apply([_without_body(record) for record in batch], scored)
                self._listings.apply(output.matches)
        return self

    def __len__(self) -> int:
        return len(self._shard)

    def close(self) -> None:
        self._db.close()

    def add_clicks(self, clicks: Iterable[Click]) -> int:
        """Returns how many of them match no article added so far."""
        unmatched = 0
        for batch in batched(clicks, CLICK_BATCH, strict=False):
            self._listings.apply_feedback(feedback_from(batch))
            counts = Counter(click.item_id for click in batch)
            unmatched += sum(counts[each] for each in self._shard.store.unknown(counts))
        return unmatched

    def pages(self, as_of: datetime) -> Iterator[Drawn]:
        """Every page, sorted by keyword."""
        keywords = self.catalog.keywords
        keys = sorted(keywords, key=lambda key: keywords[key].keyword)
        return filter(None, (self._listings.page(key, as_of) for key in keys))


def _load(folder: Path, keywords: Iterable[Keyword]) -> tuple[Model, Catalog]:
    load_xgboost_alone()
    model = Model.load(folder)
    return model, Catalog.of(model.keywords).with_keywords(keywords)


def _scoring(
    folder: Path, keywords: Iterable[Keyword], min_score: float
) -> Work[dict[str, Scored]]:
    model, catalog = _load(folder, keywords)
    return Scorer(model, catalog.keywords, min_score, tagging=False).score_by_id


def _without_body(record: Versioned) -> Versioned:
    """Once an article is scored, its body serves only to tell one version from another."""
    article = record.article
    if not article.body:
        return record
    return replace(record, article=replace(article, body=str(hash(article.body))))
