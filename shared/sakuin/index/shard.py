"""The first stage: articles in, matches and tags out."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import orjson

from sakuin.events import Article, ArticleTags, Keyword
from sakuin.index.article_store import ArticleStore, Stored
from sakuin.index.catalog import Catalog, changed_keys
from sakuin.index.database import oldest_kept, remember, remembered
from sakuin.index.matches import Card, Match
from sakuin.index.retrieval import Retrieval
from sakuin.index.scoring import Scored, Scorer
from sakuin.index.settings import ListingSettings
from sakuin.index.versions import Versioned, winners
from sakuin.model import Model

RULES = 2
"""Raised when a release finds mentions or tags differently, so that articles are scored again."""
SCAN_STEP = 128
EXPIRY_STEP = 1_000
AT_ONCE_ARTICLES = 400
"""How many likely articles a change of keywords rescores before it leaves the rest to the scan."""
AT_ONCE_KEYWORDS = 20


@dataclass(frozen=True, slots=True)
class ShardOutput:
    matches: list[Match] = field(default_factory=list)
    tags: dict[str, ArticleTags | None] = field(default_factory=dict)
    """By article id; None when the article is gone."""
    rewrites: list[Versioned] = field(default_factory=list)
    """Winners that differ from their id's last record. A compacted topic needs them again."""


class ArticleShard:
    """Some of the articles, each scored against every live keyword.

    Nothing here commits. After a rollback, make a new object. If `catalog` is not the one that
    the database last saw, `scan` makes up the difference.
    """

    def __init__(
        self,
        model: Model,
        db: sqlite3.Connection,
        settings: ListingSettings,
        catalog: Catalog,
        *,
        tagging: bool = True,
        searchable: bool = True,
    ) -> None:
        self._model, self._db, self._settings = model, db, settings
        self._tagging, self._searchable = tagging, searchable
        self.store = ArticleStore(db)
        self.retrieval = Retrieval(db, self.store, model.dimensions)
        self._edition: int = remembered(db, "edition", 0)
        self._adopt_keywords(catalog.keywords)
        self._adopt_pins(catalog.pins)
        self._catalog = catalog

    def __len__(self) -> int:
        return self.store.live

    @property
    def unknown_share(self) -> float:
        return self.scorer.unknown_share

    def apply(
        self, records: Sequence[Versioned], ready: Mapping[str, Scored] | None = None
    ) -> ShardOutput:
        """Take in records. `ready` holds scores made elsewhere, for ids with one record here."""
        last = {record.article.id: record for record in records}
        before = self.store.by_id(last)
        won = winners([*(stored.version for stored in before.values()), *records])
        same = {i for i, stored in before.items() if won[i].article == stored.article}
        self.store.restamp(won[i] for i in same if won[i] != before[i].version)
        output = self._replace([won[i] for i in last if i not in same], before, ready or {})
        output.rewrites.extend(
            winner for i, winner in won.items() if winner is not last[i] and winner != last[i]
        )
        return output

    def expire(self, as_of: datetime) -> ShardOutput:
        """Drop up to a thousand articles past their retention. `rewrites` holds their deletes."""
        cutoff = oldest_kept(as_of, self._settings.retention)
        old = {row.article.id: row for row in self.store.published_before(cutoff, EXPIRY_STEP)}
        deletes = [stored.version.without_text() for stored in old.values()]
        output = self._replace(deletes, old, {})
        output.rewrites.extend(deletes)
        return output

    def set_catalog(self, catalog: Catalog) -> ShardOutput:
        """Rescore the articles most likely to be affected. `scan` does the rest."""
        old, self._catalog = self._catalog, catalog
        changed = changed_keys(old.keywords, catalog.keywords)
        if changed:
            self._adopt_keywords(catalog.keywords)
        likely = self.store.by_id(self._adopt_pins(catalog.pins))
        added = changed & catalog.keywords.keys()
        if len(self) and len(added) <= AT_ONCE_KEYWORDS:
            for key in added:
                rows = self._candidates(catalog.keywords[key], AT_ONCE_ARTICLES // len(added))
                likely.update((stored.article.id, stored) for stored in rows)
        return self._rescore([stored for stored in likely.values() if stored.scored])

    @property
    def scanning(self) -> bool:
        """Whether some article has yet to be scored against the present keywords."""
        return self.store.any_scored_before(self._edition)

    def scan(self) -> ShardOutput:
        return self._rescore(self.store.scored_before(self._edition, SCAN_STEP))

    def restate(self, ids: Iterable[str]) -> ShardOutput:
        """The current matches and tags of those articles that are live."""
        return _restated(self.store.by_id(ids).values())

    def restate_all(self) -> Iterator[ShardOutput]:
        last = 0
        while rows := self.store.after(last, SCAN_STEP):
            last = rows[-1].number
            yield _restated(rows)

    def winner(self, article_id: str) -> Versioned | None:
        stored = self.store.by_id([article_id]).get(article_id)
        return stored.version if stored else None

    def get(self, article_id: str) -> Article | None:
        winner = self.winner(article_id)
        return winner.article if winner and not winner.article.deleted else None

    def _replace(
        self, versions: Sequence[Versioned], old: Mapping[str, Stored], ready: Mapping[str, Scored]
    ) -> ShardOutput:
        articles = [version.article for version in versions]
        due = [each for each in articles if not each.deleted and each.id not in ready]
        fresh = self.scorer.score_by_id(due)
        output, rows, removed = ShardOutput(), [], []
        for version, article in zip(versions, articles, strict=True):
            scored = None
            if not article.deleted:
                scored = self._with_pins(article.id, fresh.get(article.id) or ready[article.id])
                _state(output, article, scored)
            if (stored := old.get(article.id)) and stored.scored:
                removed.append(stored)
                _retract(output, article.id, stored.scored, scored)
            rows.append((version, scored))
        self.store.put(rows, self._edition, gone=len(removed))
        if self._searchable:
            self.retrieval.follow(removed, len(rows))
        return output

    def _rescore(self, rows: Sequence[Stored]) -> ShardOutput:
        output, rescored = ShardOutput(), []
        fresh = self.scorer.score_by_id(stored.article for stored in rows)
        for stored in rows:
            assert stored.scored is not None
            new = self._with_pins(stored.article.id, fresh[stored.article.id])
            _state(output, stored.article, new, stored.scored)
            _retract(output, stored.article.id, stored.scored, new)
            rescored.append((stored.number, new))
        self.store.rescore(rescored, self._edition)
        return output

    def _with_pins(self, article_id: str, scored: Scored) -> Scored:
        if pages := self._catalog.pins.get(article_id):
            return scored._replace(scores=dict.fromkeys(pages, (0.0, False)) | scored.scores)
        return scored

    def _candidates(self, keyword: Keyword, limit: int) -> list[Stored]:
        vector = self._model.keyword_set([keyword]).vectors[0]
        near = [number for _, number in self.retrieval.nearest(vector, limit // 2)]
        return self.store.by_number({*near, *self.retrieval.mentioning(keyword, limit // 2)})

    def _adopt_keywords(self, keywords: Mapping[str, Keyword]) -> None:
        min_score = self._settings.min_score
        self.scorer = Scorer(self._model, keywords, min_score, tagging=self._tagging)
        described = [(each.keyword, each.type, each.synonyms) for each in keywords.values()]
        digest = hashlib.sha256(orjson.dumps([RULES, described])).digest()
        if remembered(self._db, "keywords", b"") != digest:
            self._edition += 1
            remember(self._db, "keywords", digest)
            remember(self._db, "edition", self._edition)

    def _adopt_pins(self, pins: Mapping[str, list[str]]) -> set[str]:
        """Returns the ids whose pins changed."""
        changed = changed_keys(orjson.loads(remembered(self._db, "pins", b"{}")), pins)
        if changed:
            self.store.mark_stale(changed)
            remember(self._db, "pins", orjson.dumps(pins))
        return changed


def _state(output: ShardOutput, article: Article, new: Scored, said: Scored | None = None) -> None:
    """Add an article's matches and tags, less those already `said`."""
    card, article_id = Card.of(article, new.signature), article.id
    known = said.scores if said else {}
    output.matches.extend(
        [
            Match(key, article_id, state[0], state[1], card)
            for key, state in new.scores.items()
            if known.get(key) != state
        ]
    )
    if said is None or said.tags != new.tags:
        output.tags[article_id] = ArticleTags(article_id, new.tags)


def _retract(output: ShardOutput, article_id: str, old: Scored, new: Scored | None) -> None:
    kept = new.scores if new else {}
    output.matches.extend(Match(key, article_id) for key in old.scores if key not in kept)
    if new is None:
        output.tags[article_id] = None


def _restated(rows: Iterable[Stored]) -> ShardOutput:
    output = ShardOutput()
    for stored in rows:
        if stored.scored:
            _state(output, stored.article, stored.scored)
    return output
