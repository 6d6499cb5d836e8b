"""Reading topics from the event loop, in no consumer group."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition

from sakuin_stream.kafka import Connection, Record

Offsets = dict[TopicPartition, int]

STOP_SECONDS = 3


@asynccontextmanager
async def _consumer(connection: Connection, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
    consumer = AIOKafkaConsumer(
        **connection.client_options(),
        **options,
        isolation_level="read_committed",
        auto_offset_reset="earliest",
    )
    try:
        await consumer.start()
        yield consumer
    finally:
        await stop_consumer(consumer)


async def stop_consumer(consumer: AIOKafkaConsumer) -> None:
    """With no broker, aiokafka's `stop` may hang, or raise its own task's CancelledError."""
    await asyncio.gather(asyncio.wait_for(consumer.stop(), STOP_SECONDS), return_exceptions=True)
    await consumer._client.close()


class Bounds:
    """Where partitions start and end. It has a connection of its own, behind no waiting fetch."""

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer

    async def starts(self, partitions: Collection[TopicPartition]) -> Offsets:
        return dict(await self._consumer.beginning_offsets(partitions))

    async def ends(self, partitions: Collection[TopicPartition]) -> Offsets:
        """The offset after each partition's last committed record."""
        return dict(await self._consumer.end_offsets(partitions))


@asynccontextmanager
async def open_bounds(connection: Connection) -> AsyncIterator[Bounds]:
    async with _consumer(connection, retry_backoff_ms=50) as consumer:
        yield Bounds(consumer)


class Tail:
    """Positions in some compacted partitions."""

    def __init__(self, consumer: AIOKafkaConsumer, starts: Mapping[TopicPartition, int]) -> None:
        self._consumer = consumer
        self.positions = dict(starts)
        consumer.assign(list(starts))
        for partition, offset in starts.items():
            consumer.seek(partition, offset)

    async def poll(self, seconds: float) -> list[Record]:
        """The next records, or none if the time runs out first."""
        fetched = await self._consumer.getmany(timeout_ms=1000 * seconds)
        self.positions = {part: await self._consumer.position(part) for part in self.positions}
        return [record for records in fetched.values() for record in records]

    async def until(self, ends: Mapping[TopicPartition, int]) -> AsyncIterator[list[Record]]:
        while not reached(self.positions, ends):
            yield await self.poll(0.02)  # a fetch of transaction markers alone wakes nobody


@asynccontextmanager
async def open_tail(
    connection: Connection, starts: Mapping[TopicPartition, int]
) -> AsyncIterator[Tail]:
    async with _consumer(connection) as consumer:
        yield Tail(consumer, starts)


async def first_record(
    connection: Connection, partition: TopicPartition, start: int, end: int
) -> Record | None:
    """The first record that Kafka still has in a range of offsets."""
    async with open_tail(connection, {partition: start}) as tail:
        async for records in tail.until({partition: end}):
            if records:
                return records[0] if records[0].offset < end else None
    return None


def reached(positions: Mapping[TopicPartition, int], ends: Mapping[TopicPartition, int]) -> bool:
    return all(positions.get(partition, 0) >= end for partition, end in ends.items())


class Follower:
    """Keeps something in step with whole topics. `apply` gets each fetch and where it ended."""

    def __init__(
        self,
        connection: Connection,
        bounds: Bounds,
        partitions: Collection[TopicPartition],
        apply: Callable[[list[Record], Offsets], Awaitable[None]],
    ) -> None:
        self._connection, self._bounds, self._apply = connection, bounds, apply
        self._positions = dict.fromkeys(partitions, 0)
        self._moved = asyncio.Condition()

    async def run(self) -> None:
        async with open_tail(self._connection, self._positions) as tail:
            while True:
                records = await tail.poll(0.25)
                if tail.positions != self._positions:
                    await self._apply(records, tail.positions)
                    self._positions = tail.positions
                    async with self._moved:
                        self._moved.notify_all()

    async def until(self, condition: Callable[[], object]) -> None:
        async with self._moved:
            await self._moved.wait_for(condition)

    async def catch_up(self) -> None:
        """Wait until everything that the topics hold now has been applied."""
        ends = await self._bounds.ends(self._positions)
        await self.until(lambda: reached(self._positions, ends))
