"""A Faust app whose agents each get a whole fetched batch as one event.

Faust spends 160 µs on every event and commits offsets apart from any state. So its Kafka driver
is replaced by one that delivers batches, and that takes positions from the reader. Topics, the
conductor, streams, agents and the sticky partition assignor remain Faust's own.

This is the only module that touches the internals of Faust, or of aiokafka's group and fetcher.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import faust
from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, OffsetOutOfRangeError
from faust.app.base import BootStrategy as FullBootStrategy
from faust.types.tuples import TP, Message
from mode import Service

from sakuin_stream.kafka import Connection, Record
from sakuin_stream.worker.transport.tail import stop_consumer

POLL_MS = 100
PATIENCE_SECONDS = 1
FIRST_RECORDS = 64
BATCH_BYTES = 2 << 20

_NOWHERE = TopicPartition("", 0)


@dataclass(frozen=True, slots=True)
class Batch:
    """Offsets `start` up to `end` of one partition. They may hold no record at all."""

    partition: TopicPartition
    start: int
    end: int
    records: Sequence[Record]


class Reader(Protocol):
    def assign(self, partitions: set[TopicPartition], unbroken: bool) -> None:
        """`unbroken` is false if a rebalance was missed, so others may have held any of them."""

    def position(self, partition: TopicPartition) -> int | None:
        """The offset that the next batch must start at, or None to get none for now."""

    def out_of_range(self, partition: TopicPartition) -> None:
        """Kafka does not hold that position."""


class _BatchSchema(faust.Schema[None, Batch]):
    def loads_value(self, app: Any, message: Any, **options: Any) -> Any:
        return message.value


class _App(faust.App):
    """Without tables, a producer, a web server or a data folder."""

    logger = logging.getLogger("faust.app")

    class BootStrategy(FullBootStrategy):
        def server(self) -> Iterable[Any]:
            return [self.app.agents, self.app.topics]

    async def on_first_start(self) -> None:
        self.tables._tables_registered.set()  # type: ignore[attr-defined]
        self.flow_control.resume()

    async def on_started(self) -> None: ...

    async def on_stop(self) -> None: ...


class Driver(Service, ConsumerRebalanceListener):  # type: ignore[misc]
    """One member of a consumer group. A partition has at most one batch in hand at a time."""

    def __init__(
        self,
        connection: Connection,
        group: str,
        member: str,
        session_timeout: float,
        reader: Reader,
    ) -> None:
        super().__init__()
        self._reader = reader
        self._app = _App(
            group,
            loop=asyncio.get_running_loop(),
            table_standby_replicas=0,
            topic_allow_declare=False,
            canonical_url="http://worker",  # the assignor demands one that survives a restart
        )
        self._app.consumer = self
        self._consumer = AIOKafkaConsumer(
            **connection.client_options(),
            group_id=group,
            # A worker that comes back under its name need not wait for its old session to end.
            group_instance_id=member,
            partition_assignment_strategy=[self._app.assignor],
            session_timeout_ms=int(1000 * session_timeout),
            heartbeat_interval_ms=int(min(1000, 200 * session_timeout)),
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            fetch_max_wait_ms=POLL_MS,
        )
        self._generation = -1
        self._stable = asyncio.Event()
        self._delivered: dict[TopicPartition, int | None] = {}  # None: paused
        self._busy: set[TopicPartition] = set()
        self._astray = False  # whether the consumer may stand elsewhere than the reader
        self._waiter: asyncio.Future[None] | None = None
        self._unacked_messages = self.unacked = set[Message]()  # Faust's streams look for these

    def agent(
        self, name: str, topics: Mapping[str, int], handle: Callable[[Batch], Awaitable[None]]
    ) -> None:
        """Declare an agent on topics with these partition counts. `handle` must not raise."""
        source = self._app.topic(*topics, schema=_BatchSchema(), acks=False)

        @self._app.agent(source, name=name, concurrency=sum(topics.values()))
        async def _(batches: faust.StreamT[Batch]) -> None:
            async for batch in batches:
                try:
                    await handle(batch)
                finally:
                    self._release(batch)

    async def run(self) -> None:
        """Join the group, feed the agents until cancelled, and leave."""
        try:
            await self._consumer.start()
            await self._app.start()
            while True:
                for batch in await self._next_batches():
                    await self._deliver(batch)
        finally:
            if coordinator := self._consumer._coordinator:
                coordinator._group_instance_id = None  # or it says no goodbye
            await stop_consumer(self._consumer)
            await self._app.stop()

    @property
    def joined(self) -> bool:
        return self._stable.is_set()

    def wake(self) -> None:
        """Look at the reader's positions again now."""
        self._astray = True
        self._rouse()

    def end(self, partition: TopicPartition) -> int | None:
        """Where a partition ended at its last fetch."""
        if partition not in self._delivered:
            return None
        end: int | None = self._consumer.last_stable_offset(partition)
        return end

    async def confirm(self, positions: Mapping[TopicPartition, int]) -> bool:
        """Whether the group still gives these partitions to this member.

        It asks by committing the positions, which only Kafka's lag monitors ever read.
        """
        await self._stable.wait()
        try:
            if positions:
                await self._consumer.commit(dict(positions))
        except (CommitFailedError, IllegalStateError):
            return False
        return True

    async def _next_batches(self) -> list[Batch]:
        """Wait a moment for partitions that have been fetched and are not in hand."""
        if not (self._astray or self._fetched()):
            self._waiter = self._consumer._fetcher._create_fetch_waiter()
            timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._rouse)
            try:
                await self._waiter
            finally:
                timer.cancel()
        # It waits out a rebalance, raises the group's errors, and shows that we are still reading.
        await self._consumer.getmany(_NOWHERE)
        if self._astray:
            self._steer()
        return [batch for partition in self._fetched() if (batch := await self._take(partition))]

    def _fetched(self) -> list[TopicPartition]:
        """`getmany` could wait for these too, but at several times the cost of a live article."""
        buffered = self._consumer._fetcher._records
        return [part for part in buffered if part in self._delivered and part not in self._busy]

    async def _take(self, partition: TopicPartition) -> Batch | None:
        """A megabyte as fetched can be a gigabyte unpacked, so it is unpacked by degrees."""
        start, size, count = self._delivered.get(partition), 0, FIRST_RECORDS
        records: list[Record] = []
        try:
            while size < BATCH_BYTES:
                fetched = await self._consumer.getmany(partition, max_records=count)
                records += (more := fetched.get(partition, ()))
                if len(more) < count:
                    break
                size += sum([each.serialized_value_size + 1 for each in more])
                count = len(records)
        except OffsetOutOfRangeError:
            self._reader.out_of_range(partition)
            return None
        if start is None or self._delivered.get(partition) != start:  # paused, or revoked meanwhile
            return None
        end = self._delivered[partition] = await self._consumer.position(partition)
        if end <= start:
            return None
        self._busy.add(partition)
        return Batch(partition, start, end, records)

    def _steer(self) -> None:
        """Move the consumer to the reader's positions."""
        self._astray = False
        for partition, delivered in self._delivered.items():
            if partition in self._busy:
                continue
            wanted = self._delivered[partition] = self._reader.position(partition)
            if wanted is None:
                self._consumer.pause(partition)
            elif wanted != delivered:
                self._consumer.seek(partition, wanted)
                self._consumer.resume(partition)

    async def _deliver(self, batch: Batch) -> None:
        topic, number = batch.partition
        event = Message(topic, number, batch.start, 0, 0, None, None, None, None, generation_id=0)
        event.value = batch  # type: ignore[assignment]
        await self._app.topics.on_message(event)

    def _release(self, batch: Batch) -> None:
        partition = batch.partition
        self._busy.discard(partition)
        if partition not in self._delivered:
            return
        if not batch.end == self._delivered[partition] == self._reader.position(partition):
            self.wake()
        elif partition in self._consumer._fetcher._records:
            self._rouse()

    def _rouse(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    # What aiokafka calls.

    def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        """Nothing is given up yet: most partitions come back, and the rest get fenced."""
        self._stable.clear()
        self._delivered = {}
        self.wake()

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        for partition in assigned:
            self._consumer.seek(partition, 0)  # keeps it from asking for committed offsets
            self._consumer.pause(partition)
        await self._app.topics.on_partitions_assigned({TP(*part) for part in assigned})
        last, self._generation = self._generation, self._consumer._coordinator.generation
        self._reader.assign(set(assigned), unbroken=self._generation - last in (0, 1))
        self._delivered = dict.fromkeys(assigned)
        self._stable.set()
        self.wake()

    # What Faust calls.

    async def subscribe(self, topics: Iterable[str]) -> None:
        self._consumer.subscribe(list(topics), listener=self)

    def on_buffer_full(self, partition: TP) -> None: ...

    def on_buffer_drop(self, partition: TP) -> None: ...

    async def on_task_error(self, error: BaseException) -> None: ...
