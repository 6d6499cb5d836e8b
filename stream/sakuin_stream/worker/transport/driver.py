"""A worker's membership of its consumer group, which drives batches from a feed to the agents."""

import asyncio
from collections.abc import Mapping
from typing import Protocol

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError

from sakuin_stream.kafka import Connection
from sakuin_stream.worker.transport.agents import Agents
from sakuin_stream.worker.transport.batch import Batch
from sakuin_stream.worker.transport.feed import Feed, Reader
from sakuin_stream.worker.transport.tail import stop_consumer

POLL_MS = 100


class Owner(Reader, Protocol):
    def assign(self, partitions: set[TopicPartition], unbroken: bool) -> None:
        """`unbroken` is false if a rebalance was missed, so others may have held any of them."""

    async def process(self, batch: Batch) -> None:
        """This must not raise. Unless it moves the position, the batch is fetched again."""


class Driver(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self, connection: Connection, group: str, member: str, session_timeout: float, owner: Owner
    ) -> None:
        self._owner = owner
        self._agents = Agents(group, lambda topics: self._consumer.subscribe(topics, listener=self))
        self._consumer: AIOKafkaConsumer = AIOKafkaConsumer(
            **connection.client_options(),
            group_id=group,
            # A worker that comes back under its name need not wait for its old session to end.
            group_instance_id=member,
            partition_assignment_strategy=[self._agents.assignor],
            session_timeout_ms=int(1000 * session_timeout),
            heartbeat_interval_ms=int(min(1000, 200 * session_timeout)),
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            fetch_max_wait_ms=POLL_MS,
        )
        self.feed = Feed(self._consumer, owner)
        self._generation = -1
        self._stable = asyncio.Event()

    def agent(self, name: str, topics: Mapping[str, int]) -> None:
        """Declare an agent on topics with these partition counts."""
        self._agents.declare(name, topics, self._process)

    async def run(self) -> None:
        """Join the group, feed the agents until cancelled, and leave."""
        try:
            await self._consumer.start()
            await self._agents.start()
            while True:
                for batch in await self.feed.next_batches():
                    await self._agents.deliver(batch)
        finally:
            if coordinator := self._consumer._coordinator:
                coordinator._group_instance_id = None  # or it says no goodbye
            await stop_consumer(self._consumer)
            await self._agents.stop()

    @property
    def joined(self) -> bool:
        return self._stable.is_set()

    async def confirm(self, positions: Mapping[TopicPartition, int]) -> bool:
        """Whether the group still gives these partitions to this member.

        It asks by committing the positions, which only Kafka's lag monitors ever read.
        """
        await self._stable.wait()
        try:
            if positions:
                await self._consumer.commit(dict(positions))
        except CommitFailedError, IllegalStateError:
            return False
        return True

    async def _process(self, batch: Batch) -> None:
        try:
            await self._owner.process(batch)
        finally:
            self.feed.release(batch)

    # What aiokafka calls.

    def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        """Nothing is given up yet: most partitions come back, and the rest get fenced."""
        self._stable.clear()
        self.feed.follow(())

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        for partition in assigned:
            self._consumer.seek(partition, 0)  # keeps it from asking for committed offsets
            self._consumer.pause(partition)
        await self._agents.assign(assigned)
        last, self._generation = self._generation, self._consumer._coordinator.generation
        self._owner.assign(set(assigned), unbroken=self._generation - last in (0, 1))
        self.feed.follow(assigned)
        self._stable.set()
