"""The lanes of the partitions that the consumer group has given this worker."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial

from aiokafka import TopicPartition

from sakuin_stream.worker.context import Context
from sakuin_stream.worker.lanes.keeper import Keeper
from sakuin_stream.worker.lanes.lane import RECORDS_PER_ARTICLE, Lane
from sakuin_stream.worker.stages.index import IndexLane
from sakuin_stream.worker.stages.intake import IntakeLane
from sakuin_stream.worker.stages.listing import ListingLane
from sakuin_stream.worker.stages.rounds import Rounds
from sakuin_stream.worker.transport.batch import Batch
from sakuin_stream.worker.transport.driver import Driver
from sakuin_stream.worker.transport.tail import Offsets

log = logging.getLogger(__name__)


BACKLOG_START, BACKLOG_END = 300, 30
"""Waiting work, counted in articles."""
BACKLOG_CHECK_SECONDS = 0.05


class Assignment:
    """Four Faust agents pass each batch to the lane of its partition."""

    def __init__(self, context: Context, tasks: asyncio.TaskGroup) -> None:
        self.context, self._tasks = context, tasks
        config, generation = context.config, context.generation
        self.driver = Driver(
            config.cluster.connection, generation.group, config.name, config.session_timeout, self
        )
        for name, topics in {
            "router": (generation.topics.articles, *generation.catalog_topics),
            "click": (generation.topics.clicks,),
            "index": (generation.versions,),
            "listing": generation.page_sources,
        }.items():
            self.driver.agent(name, {each: generation.counts[each] for each in topics})
        self._rounds = Rounds(context.engine, context.metrics.note_unknown_share)
        self._keepers: dict[str, Keeper] = {}
        self._by_partition: dict[TopicPartition, Keeper] = {}
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._ends: Offsets = {}
        self._stopped = self._backlogged = False
        self._backlog_due = 0.0

    @property
    def keepers(self) -> list[Keeper]:
        return list(self._keepers.values())

    def open[L: Lane](self, kind: type[L]) -> list[L]:
        return [keeper.lane for keeper in self.keepers if isinstance(keeper.lane, kind)]

    @property
    def ready(self) -> bool:
        lanes = [keeper.lane for keeper in self.keepers]
        return self.driver.joined and all(lane and lane.ready for lane in lanes)

    def wake(self) -> None:
        for keeper in self.keepers:
            keeper.wake()

    async def stop(self) -> None:
        self._stopped = True
        for keeper in self.keepers:
            keeper.stop()
        if self._runs:
            await asyncio.wait(self._runs.values())

    async def refresh_ends(self) -> None:
        """Ask Kafka itself, so that lag also grows when nothing is being fetched."""
        self._ends = await self.context.control.bounds.ends(list(self._by_partition))

    def positions(self) -> Offsets:
        return {part: at for part in self._by_partition if (at := self.position(part)) is not None}

    def lags(self) -> Offsets:
        return {part: self._lag(part, keeper.latest) for part, keeper in self._by_partition.items()}

    def backlogged(self) -> bool:
        """True from when much work is waiting until almost none is."""
        if (now := time.monotonic()) < self._backlog_due:  # every lane asks at every batch
            return self._backlogged
        self._backlog_due = now + BACKLOG_CHECK_SECONDS
        generation = self.context.generation
        slow = generation.topics.articles, generation.versions
        work = sum(
            lag if partition.topic in slow else lag / RECORDS_PER_ARTICLE
            for partition, lag in self.lags().items()
        )
        self._backlogged = work > (BACKLOG_END if self._backlogged else BACKLOG_START)
        return self._backlogged

    # What the driver calls.

    def assign(self, partitions: set[TopicPartition], unbroken: bool) -> None:
        if self._stopped:
            return
        plans = {partition: self._plan(partition) for partition in sorted(partitions)}
        wanted = dict(plans.values())
        for name in list(self._keepers):
            if name not in wanted or not unbroken:
                self._keepers.pop(name).stop()
        for name, make in wanted.items():
            if name not in self._keepers:
                keeper = self._keepers[name] = Keeper(name, make, self._lane_lag, self._on_change)
                self._runs[name] = self._tasks.create_task(_after(self._runs.get(name), keeper))
        self._by_partition = {part: self._keepers[name] for part, (name, _) in plans.items()}
        log.info("Partitions assigned", extra={"lanes": list(wanted)})

    def position(self, partition: TopicPartition) -> int | None:
        keeper = self._by_partition.get(partition)
        return keeper.lane.positions[partition] if keeper and keeper.lane else None

    def out_of_range(self, partition: TopicPartition) -> None:
        """A lane checks its positions when it opens."""
        self._by_partition[partition].renew()

    async def process(self, batch: Batch) -> None:
        if keeper := self._by_partition.get(batch.partition):
            await keeper.process(batch)

    def _plan(self, partition: TopicPartition) -> tuple[str, Callable[[], Lane]]:
        context, (topic, number) = self.context, partition
        if topic == context.generation.versions:
            return f"index-{number}", partial(IndexLane, context, number, self._rounds)
        if topic in context.generation.page_sources:
            return f"listings-{number}", partial(ListingLane, context, number)
        kind = topic.rpartition(".")[2]
        return f"intake-{kind}-{number}", partial(IntakeLane, context, partition)

    def _lag(self, partition: TopicPartition, lane: Lane) -> int:
        end = max(self._ends.get(partition, 0), self.driver.feed.end(partition) or 0)
        return max(0, end - lane.positions.get(partition, 0))

    def _lane_lag(self, lane: Lane) -> int:
        return sum(self._lag(partition, lane) for partition in lane.positions)

    def _on_change(self, failure: BaseException | None) -> None:
        if failure:
            self.context.metrics.failures.inc()
        self.driver.feed.wake()


async def _after(previous: asyncio.Task[None] | None, keeper: Keeper) -> None:
    """The last keeper of a name must have closed its files first."""
    if previous:
        await previous
    await keeper.run()
