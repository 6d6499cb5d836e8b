"""The listing stage: matches and feedback in, listings and tags out.

It alone writes to the public topics, and only while its generation is the active one.
"""

import time
from collections.abc import Sequence
from contextlib import suppress

from aiokafka import TopicPartition

from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.coordination.control import cursor
from sakuin_stream.worker.coordination.progress import PAGE_CATALOG
from sakuin_stream.worker.engine import is_brief
from sakuin_stream.worker.lanes.lane import IDLE_SECONDS, RECORDS_PER_ARTICLE, NotOwnerError
from sakuin_stream.worker.lanes.stateful import StatefulLane
from sakuin_stream.worker.stages.press import Press, public_partitions
from sakuin_stream.worker.transport.batch import Batch

ARTICLES_PER_PAGE, ARTICLES_PER_FEEDBACK_RECORD = 4, 8
"""Rough costs, which turn the engine's batch size into the size of a job."""
BACKLOG_DRAWING_SHARE = 0.005
"""Under a backlog most pages are about to change again, so a lane spends this much time on them."""


class ListingLane(StatefulLane):
    press: Press

    def __init__(self, context: Context, number: int) -> None:
        generation, self.number = context.generation, number
        inputs = [TopicPartition(topic, number) for topic in generation.page_sources]
        super().__init__(
            context, f"listings-{number}", inputs, public_partitions(generation, number)
        )
        self._term: str | None = None
        self._drawn_at = self._draw_seconds = 0.0
        self._waiting_since: int | None = None

    @property
    def ready(self) -> bool:
        term = self.context.control.term(self.context.generation)
        return term is None or (term == self._term and not self.outlet.holding)

    async def start(self) -> None:
        context, db, catalog = self.context, self.store.db, self.edition.catalog
        self.press = await context.engine.run(Press, context, self.number, db, catalog)

    async def handle(self, batch: Batch) -> None:
        engine, records = self.context.engine, batch.records
        size = engine.batch_size // ARTICLES_PER_FEEDBACK_RECORD
        if batch.partition.topic == self.context.generation.matches:
            size = RECORDS_PER_ARTICLE * engine.batch_size
            if records and not self.outlet.holding:
                self._waiting_since = self._waiting_since or records[0].timestamp
        messages = []
        for start in range(0, len(records), size):
            draw = start + size >= len(records) and self._may_draw()
            step = records[start : start + size]
            messages += await engine.run(self._step, step, draw, brief=is_brief(step))
        self.positions[batch.partition] = batch.end
        await self._publish(messages)

    async def tick(self) -> float:
        context, outlet = self.context, self.outlet
        if (term := context.control.term(context.generation)) != self._term:
            await self._enter(term)
        if (edition := context.catalog.current) is not self.edition:
            await context.engine.run(self.press.set_catalog, edition.catalog)
            self.edition = edition
        if outlet.holding and outlet.caught_up:
            await outlet.settle(self.press.restate)
        rested = time.monotonic() - self._drawn_at >= IDLE_SECONDS  # the clock changes pages too
        if (self.press.dirty or rested) and self._may_draw():
            await self._publish(await context.engine.run(self._draw, brief=not self.press.dirty))
        unfinished = not outlet.holding and self.press.dirty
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
        await self.outlet.claim(name, self.press.is_mine)
        await context.control.follower.catch_up()
        if context.control.term(context.generation) != term:
            raise NotOwnerError
        self.store.term = term

    def _may_draw(self) -> bool:
        earned = (time.monotonic() - self._drawn_at) * BACKLOG_DRAWING_SHARE
        too_soon = earned < self._draw_seconds and self.context.backlogged()
        return not (too_soon or self.outlet.holding)

    async def _publish(self, messages: list[Message]) -> None:
        await self.outlet.send(messages)
        pages = self.context.generation.topics.listings
        if self._waiting_since and any(each.topic == pages for each in messages):
            self.context.metrics.latency.observe(time.time() - self._waiting_since / 1000)
        if not self.press.dirty:
            self._waiting_since = None

    # The rest runs on the engine.

    def unload(self) -> None:
        with suppress(AttributeError):
            del self.press

    def _step(self, records: Sequence[Record], draw: bool) -> list[Message]:
        """One job for both, so that pages do not queue again behind other lanes' work."""
        tags = self.outlet.sift(self.press.apply(records))
        return self._draw() + tags if draw and self.press.dirty else tags

    def _draw(self) -> list[Message]:
        began = time.thread_time()
        pages = self.press.draw(self.context.engine.batch_size // ARTICLES_PER_PAGE)
        self._drawn_at, self._draw_seconds = time.monotonic(), time.thread_time() - began
        return pages

    def _forget_published(self) -> None:
        """Another generation may have written anything since this one last published."""
        self.outlet.forget()
        self.outlet.sift(self.press.forget_published())
