"""The index stage: versions of articles in, matches and tags out."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from aiokafka import TopicPartition

from sakuin.events import to_json
from sakuin.index.retrieval import WARM_TEXTS
from sakuin.index.scoring import Scored
from sakuin.index.shard import ArticleShard, ShardOutput
from sakuin.index.versions import Versioned
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.coordination.control import cursor
from sakuin_stream.worker.coordination.progress import SHARD_CATALOG
from sakuin_stream.worker.engine import is_brief
from sakuin_stream.worker.lanes.lane import IDLE_SECONDS
from sakuin_stream.worker.lanes.outlet import Name
from sakuin_stream.worker.lanes.stateful import StatefulLane
from sakuin_stream.worker.lanes.suspects import CONVICTION, Suspects
from sakuin_stream.worker.stages import wire
from sakuin_stream.worker.stages.rejects import reject_message
from sakuin_stream.worker.stages.rounds import Rounds, Share
from sakuin_stream.worker.transport.batch import Batch
from sakuin_stream.worker.transport.tail import first_record

log = logging.getLogger(__name__)

SKIP_AHEAD_SECONDS = 30
SAVE_SECONDS = 60
WARM_PAUSE_SECONDS = 0.1
# A match carries its article's time, for the latency metric, but must not look old to compaction.
MAX_BACKDATING_MS = 600_000


def _versions(records: Sequence[Record]) -> list[Versioned]:
    return [wire.read_version(record.value or b"") for record in records]


class IndexLane(StatefulLane):
    shard: ArticleShard

    def __init__(self, context: Context, number: int, rounds: Rounds) -> None:
        generation = context.generation
        self.number, self._input = number, TopicPartition(generation.versions, number)
        outputs = generation.partitions(generation.matches)
        super().__init__(context, f"index-{number}", [self._input], outputs)
        self._rounds = rounds
        self._scanning = False
        self._skipped_at = self._saved_at = time.monotonic()
        self._saved = 0

    @property
    def ready(self) -> bool:
        return not self.outlet.holding

    async def start(self) -> None:
        generation, run = self.context.generation, self.context.engine.run
        await self.outlet.claim(
            f"{generation.group}.index-{self.number}",
            lambda record: generation.shard_of(wire.article_of(record.key)) == self.number,
        )
        self.edition = self.context.catalog.current
        await run(self._load)
        self.outlet.holding = await run(self.outlet.in_doubt)

    async def handle(self, batch: Batch) -> None:
        await self._follow_catalog()
        for step in self._suspects.steps(batch.records, lambda: self.context.engine.batch_size):
            if self._suspects.convicted(step):
                await self._reject(step[0])
            else:
                await self._index(step)
            self.pulse()
        self.positions[self._input] = batch.end

    async def tick(self) -> float:
        context, outlet = self.context, self.outlet
        await self._follow_catalog()
        if self._scanning:
            await self._emit(self.shard.scan)
        expiring = bool(context.config.settings.retention) and await self._emit(
            self.shard.expire, context.config.now()
        )
        busy = self._scanning or expiring
        if outlet.holding and outlet.caught_up and not busy:
            await outlet.settle(self._restate)
        if not outlet.holding and not expiring:
            run = context.generation.run
            self.cursors[cursor(run, *self._input)] = self.positions[self._input]
            if not self._scanning:
                self.cursors[cursor(run, SHARD_CATALOG, self.number)] = self.edition.position
        await self._keep_house()
        return min(await self._warm(), 0 if busy else IDLE_SECONDS)

    def unload(self) -> None:
        with suppress(AttributeError):
            del self.shard

    def checkpoint(self) -> None:
        super().checkpoint()
        if self._saved != self.shard.store.last:
            self.shard.retrieval.save(self.store.folder)
        self._saved, self._saved_at = self.shard.store.last, time.monotonic()

    async def _index(self, step: Sequence[Record]) -> None:
        suspects, brief = self._suspects, is_brief(step)
        ready: Mapping[str, Scored] = {}
        if brief and not suspects.suspected(step):
            share = Share(
                self.shard.scorer,
                read=lambda: [version.article for version in _versions(step)],
                in_hand=lambda: suspects.in_hand(step),
            )
            ready = await self._rounds.score(share)
        since = max(step[0].timestamp, int(1000 * time.time()) - MAX_BACKDATING_MS)
        apply = partial(self._apply, ready)
        await self._emit(suspects.attempt, apply, step, timestamp=since, brief=brief)

    async def _keep_house(self) -> None:
        context, shard, now = self.context, self.shard, time.monotonic()
        if now - self._skipped_at > SKIP_AHEAD_SECONDS:
            self._skipped_at = now
            await self.outlet.skip_ahead()
        await self.commit_if_due()
        grown = shard.store.last - self._saved > len(shard) / 10
        if grown and now - self._saved_at > SAVE_SECONDS and not context.backlogged():
            await context.engine.run(self.checkpoint)

    async def _warm(self) -> float:
        """Fill the search indexes by one step, and return the seconds until the next."""
        engine, retrieval = self.context.engine, self.shard.retrieval
        if retrieval.behind < (1 if engine.idle else WARM_TEXTS) or self.context.backlogged():
            return IDLE_SECONDS
        await engine.lull()
        await engine.run(retrieval.warm, brief=True)
        return 0 if engine.idle else WARM_PAUSE_SECONDS

    async def _follow_catalog(self) -> None:
        if (edition := self.context.catalog.current) is not self.edition:
            await self._emit(self.shard.set_catalog, edition.catalog)
            self.edition = edition

    async def _emit(
        self,
        step: Callable[..., ShardOutput],
        *arguments: Any,
        timestamp: int | None = None,
        brief: bool = False,
    ) -> bool:
        """Run a step of the shard and send its output. Returns whether it rewrote any version."""
        context, generation = self.context, self.context.generation

        def run() -> tuple[list[Message], list[Message]]:
            output = step(*arguments)
            self._scanning = self.shard.scanning
            rewrites = [wire.version_message(generation, each) for each in output.rewrites]
            return self.outlet.sift(wire.match_messages(generation, output)), rewrites

        matches, rewrites = await context.engine.run(run, brief=brief)
        await self.outlet.send(matches, timestamp)
        if rewrites:
            await context.control.writer.send(rewrites)
        return bool(rewrites)

    async def _reject(self, record: Record) -> None:
        """Reject the input record that this one was made from."""
        context, generation = self.context, self.context.generation
        version = wire.read_version(record.value or b"")
        _, number, offset = version.arrival
        origin = TopicPartition(generation.topics.articles, number)
        original = await first_record(context.config.cluster.connection, origin, offset, offset + 1)
        if original is None:
            value = to_json(version.article)
            original = replace(record, **origin._asdict(), offset=offset, value=value)  # type: ignore[type-var]
        log.error("Rejected an article that keeps failing", extra={"id": version.article.id})
        messages = [reject_message(generation, original, CONVICTION)]
        await context.control.writer.send(messages)
        context.metrics.count_sent(messages)

    def _load(self) -> None:
        context, folder = self.context, self.store.folder
        self._suspects = Suspects(folder)
        self._cleanup.push_async_callback(context.engine.run, self._suspects.close)
        settings, catalog = context.config.settings, self.edition.catalog
        self.shard = ArticleShard(context.model, self.store.db, settings, catalog)
        if self.shard.retrieval.load(folder):
            self._saved = self.shard.store.last - self.shard.retrieval.behind
        self._scanning = self.shard.scanning

    def _apply(self, ready: Mapping[str, Scored], records: Sequence[Record]) -> ShardOutput:
        output = self.shard.apply(_versions(records), ready)
        scored_here = len(output.tags.keys() - ready.keys())
        self.context.metrics.note_unknown_share(self.shard.unknown_share, scored_here)
        return output

    def _restate(self, names: list[Name]) -> dict[Name, bytes | None]:
        output = self.shard.restate({wire.article_of(key).decode() for _, key in names})
        messages = wire.match_messages(self.context.generation, output)
        return {(topic, key): value for topic, _, key, value in messages}
