"""The listing stage: matches and feedback in, listings and tags out.

It alone writes to the public topics, and only while its generation is the active one.
"""

import time
from collections.abc import Callable, Sequence

from aiokafka import TopicPartition

from sakuin.index.listings import Listings
from sakuin.text import keyword_key
from sakuin_stream.kafka import Record
from sakuin_stream.worker.coordination.control import cursor
from sakuin_stream.worker.coordination.progress import PAGE_CATALOG
from sakuin_stream.worker.lanes import wire
from sakuin_stream.worker.lanes.lane import (
    IDLE_SECONDS,
    RECORDS_PER_ARTICLE,
    Context,
    NotOwnerError,
)
from sakuin_stream.worker.lanes.ledger import Ledger
from sakuin_stream.worker.lanes.outlet import Name
from sakuin_stream.worker.lanes.stateful import StatefulLane
from sakuin_stream.worker.transport.driver import Batch
from sakuin_stream.worker.transport.writer import Message

PAGES_PER_ARTICLE = 0.25
"""Scales the engine's batch size to a number of pages for one job."""
BACKLOG_RENDER_SHARE = 0.005
"""Under a backlog most pages are about to change again, so a lane spends this much time on them."""


class ListingLane(StatefulLane):
    listings: Listings

    def __init__(self, context: Context, number: int) -> None:
        generation, topics = context.generation, context.generation.topics
        self.number = number
        self._pages = TopicPartition(topics.listings, number)
        self._tags = TopicPartition(topics.tags, number % generation.counts[topics.tags])
        inputs = [TopicPartition(topic, number) for topic in generation.page_sources]
        super().__init__(context, f"listings-{number}", inputs, [self._pages, self._tags])
        self._term: str | None = None
        self._sweep_due = True
        self._rendered_at = self._render_seconds = 0.0
        self._waiting_since: int | None = None

    @property
    def ready(self) -> bool:
        term = self.context.control.term(self.context.generation)
        return term is None or (term == self._term and not self.outlet.holding)

    async def start(self) -> None:
        await self.context.engine.run(self._load)

    async def handle(self, batch: Batch) -> None:
        engine, records = self.context.engine, batch.records
        if batch.partition.topic == self.context.generation.matches:
            apply, size = self._apply_matches, RECORDS_PER_ARTICLE * engine.batch_size
            brief = len(records) <= RECORDS_PER_ARTICLE
            if records and not self.outlet.holding:
                self._waiting_since = self._waiting_since or records[0].timestamp
        else:
            apply, size, brief = self._apply_feedback, engine.batch_size // 8, False
        messages = []
        for start in range(0, len(records), size):
            draw = start + size >= len(records) and self._may_draw()
            step = records[start : start + size]
            messages += await engine.run(self._step, apply, step, draw, brief=brief)
        self.positions[batch.partition] = batch.end
        await self._publish(messages)

    async def tick(self) -> float:
        context, outlet = self.context, self.outlet
        if (term := context.control.term(context.generation)) != self._term:
            await self._enter(term)
        if (edition := context.catalog.current) is not self.edition:
            await context.engine.run(self.listings.set_catalog, edition.catalog)
            self.edition, self._sweep_due = edition, True
        if outlet.holding and outlet.caught_up:
            await outlet.settle(self._restate)
        rested = time.monotonic() - self._rendered_at >= IDLE_SECONDS  # the clock changes pages too
        due = (self.listings.dirty or self._sweep_due or rested) and self._may_draw()
        await self._publish(await context.engine.run(self._render) if due else [])
        unfinished = not outlet.holding and (self.listings.dirty or self._sweep_due)
        if term is None or not (outlet.holding or unfinished):
            scope = term or context.generation.run
            self.cursors = {cursor(scope, *part): at for part, at in self.positions.items()}
            self.cursors[cursor(scope, PAGE_CATALOG, self.number)] = self.edition.position
        await self.commit_if_due()
        if not unfinished:
            return IDLE_SECONDS
        return 0.05 if context.backlogged() else 0

    async def _enter(self, term: str | None) -> None:
        """Go on standby, or begin to publish."""
        context = self.context
        await self.outlet.release()
        self._term, self._waiting_since = term, None
        if term is None:
            return
        if self.store.term != term:
            await context.engine.run(self._forget_published)
        # The name is the same in every generation, so that the claim fences the last one too.
        name = context.generation.topics.named(f"internal.listings-{self.number}")
        await self.outlet.claim(name, self._is_mine)
        await context.control.follower.catch_up()
        if context.control.term(context.generation) != term:
            raise NotOwnerError
        self.store.term = term

    def _may_draw(self) -> bool:
        earned = (time.monotonic() - self._rendered_at) * BACKLOG_RENDER_SHARE
        too_soon = earned < self._render_seconds and self.context.backlogged()
        return not (too_soon or self.outlet.holding)

    async def _publish(self, messages: list[Message]) -> None:
        await self.outlet.send(messages)
        if self._waiting_since and any(each.topic == self._pages.topic for each in messages):
            self.context.metrics.latency.observe(time.time() - self._waiting_since / 1000)
        if not self.listings.dirty:
            self._waiting_since = None

    # The rest runs on the engine thread.

    def _load(self) -> None:
        context, db = self.context, self.store.db
        self._ledger = Ledger(db)
        settings, catalog = context.config.settings, self.edition.catalog
        self.listings = Listings(context.model.id, db, settings, catalog, self._owns)

    def _owns(self, key: str) -> bool:
        return self.context.generation.shard_of(key.encode()) == self.number

    def _is_mine(self, record: Record) -> bool:
        if record.key is None:
            return False
        shard = self.context.generation.shard_of(record.key)
        return record.topic == self._pages.topic or shard == self.number

    def _step(
        self,
        apply: Callable[[Sequence[Record]], list[Message]],
        records: Sequence[Record],
        draw: bool,
    ) -> list[Message]:
        """One job for both, so that pages do not queue again behind other lanes' work."""
        tags = apply(records)
        return self._render() + tags if draw and self.listings.dirty else tags

    def _apply_matches(self, records: Sequence[Record]) -> list[Message]:
        matches, tags = wire.read_matches(records)
        self.listings.apply(matches)
        news = [
            Message.to(self._tags, *row) for row in tags.items() if self._ledger.note_tags(*row)
        ]
        return self.outlet.sift(news)

    def _apply_feedback(self, records: Sequence[Record]) -> list[Message]:
        self.listings.apply_feedback(wire.read_feedback(records))
        return []

    def _render(self) -> list[Message]:
        began, config = time.thread_time(), self.context.config
        pages: dict[bytes, bytes | None] = {}
        if self._sweep_due:  # for keywords that were removed, or are now spelled another way
            live = {each.keyword.encode() for each in self.edition.catalog.keywords.values()}
            pages = {name: None for name in self._ledger.keywords() if name not in live}
            self._sweep_due = False
        limit = int(PAGES_PER_ARTICLE * self.context.engine.batch_size)
        rendered = self.listings.render(config.now(), limit).values()
        pages |= {page.keyword.encode(): page.json for page in rendered if page}
        changed = [
            Message.to(self._pages, *page)
            for page in pages.items()
            if self._ledger.note_page(*page)
        ]
        self._rendered_at, self._render_seconds = time.monotonic(), time.thread_time() - began
        return changed

    def _restate(self, names: list[Name]) -> dict[Name, bytes | None]:
        values: dict[Name, bytes | None] = {}
        for topic, name in names:
            if topic == self._tags.topic:
                values[topic, name] = self._ledger.tags(name)
                continue
            key = keyword_key(name.decode(errors="replace"))
            page = self.listings.page(key, self.context.config.now()) if self._owns(key) else None
            if page and page.keyword.encode() == name:
                values[topic, name] = page.json
            self._ledger.note_page(name, values.get((topic, name)))
        return values

    def _forget_published(self) -> None:
        """Another generation may have written anything since this one last published."""
        self._ledger.forget_pages()
        self.listings.redraw_all()
        self.outlet.forget()
        self.outlet.sift(Message.to(self._tags, each, None) for each in self._ledger.tagged_ids())
