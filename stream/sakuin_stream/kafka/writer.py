"""Sending to Kafka, as anyone or as the one owner of some partitions."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from aiokafka import AIOKafkaProducer, TopicPartition

from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError
from sakuin_stream.kafka.topics import MAX_RECORD_BYTES

BATCH_BYTES = 512 << 10
CLAIM_SECONDS = 60


class Message(NamedTuple):
    """A record to send. A value of None removes the key from a compacted topic."""

    topic: str
    partition: int
    key: bytes
    value: bytes | None

    @classmethod
    def to(cls, place: TopicPartition, key: bytes, value: bytes | None) -> Self:
        return cls(place.topic, place.partition, key, value)


class Writer:
    """A producer whose `send` returns only once every replica has the records."""

    def __init__(self, connection: Connection, **options: Any) -> None:
        self._producer = AIOKafkaProducer(
            **connection.client_options(),
            **options,
            acks="all",
            max_batch_size=BATCH_BYTES,
            max_request_size=MAX_RECORD_BYTES,
            retry_backoff_ms=25,
        )

    @classmethod
    async def shared(cls, connection: Connection, *, idempotent: bool = False) -> Self:
        """One writer among others. Unless it is `idempotent`, a retry may repeat records."""
        writer = cls(connection, enable_idempotence=idempotent)
        try:
            await writer._producer.start()
        except BaseException:
            await writer.close()
            raise
        return writer

    @classmethod
    async def claim(
        cls, connection: Connection, name: str, fenced: Sequence[TopicPartition]
    ) -> Self:
        """Become the writer `name`. Kafka then refuses what earlier ones send to `fenced`.

        A transactional id gives each claim the same producer id and a higher epoch, and a
        partition that has seen an epoch refuses the lower ones. One empty transaction shows the
        epoch to every partition. Records then go outside transactions, under the same epoch, so
        they cost no commit and every reader sees them at once.
        """
        writer = cls(connection, transactional_id=name)
        try:
            async with asyncio.timeout(CLAIM_SECONDS):
                await writer._fence(fenced)
        except TimeoutError:
            await writer.close()
            raise BrokerError(
                f"Kafka has not granted the transactional id {name} in {CLAIM_SECONDS} s. With "
                "fewer than three brokers, lower transaction.state.log.replication.factor and "
                "transaction.state.log.min.isr in the brokers' settings."
            ) from None
        except BaseException:
            await writer.close()
            raise
        return writer

    async def _fence(self, fenced: Sequence[TopicPartition]) -> None:
        producer = self._producer
        await producer.start()
        transactions = producer._txn_manager
        if transactions.producer_epoch > 0:  # the first holder of an id has nobody to fence
            # A commit returns before its markers are written, but the next transaction waits.
            for partitions in fenced, fenced[:1]:
                async with producer.transaction():
                    for topic, partition in partitions:
                        await producer.send_batch(
                            producer.create_batch(), topic, partition=partition
                        )
        transactions.transactional_id = None

    async def send(
        self, messages: Iterable[Message], timestamp: int | None = None
    ) -> dict[TopicPartition, int]:
        """Send in order within each partition, and return the offset after each one's last."""
        queues: defaultdict[tuple[str, int], list[Message]] = defaultdict(list)
        for message in messages:
            queues[message[:2]].append(message)
        waiting = {TopicPartition(*place): queue for place, queue in queues.items()}
        ends = {}
        while waiting:  # a batch for each partition at a time, and so one request to each broker
            sent = [
                (partition, *await self._send_some(partition, queue, timestamp))
                for partition, queue in waiting.items()
            ]
            for partition, count, receipt in sent:
                ends[partition] = (await receipt).offset + count
                del waiting[partition][:count]
            waiting = {partition: queue for partition, queue in waiting.items() if queue}
        return ends

    async def _send_some(
        self, place: TopicPartition, queue: list[Message], timestamp: int | None
    ) -> tuple[int, asyncio.Future[Any]]:
        """Start on as many as fit in a batch, and return their number and their receipt."""
        batch = self._producer.create_batch()
        for _, _, key, value in queue:
            if batch.append(timestamp=timestamp, key=key, value=value) is None:
                break
        receipt = await self._producer.send_batch(batch, place.topic, partition=place.partition)
        receipt.add_done_callback(_mark_seen)
        return batch.record_count(), receipt

    async def close(self) -> None:
        """Drop what is unsent: aiokafka would wait for an absent broker without end."""
        self._producer._message_accumulator.fail_all(BrokerError("The writer was closed."))
        self._producer._message_accumulator._batches.clear()
        with contextlib.suppress(Exception):
            await asyncio.wait_for(self._producer.stop(), 2)
        await self._producer.client.close()


def _mark_seen(receipt: asyncio.Future[Any]) -> None:
    """Once one partition has failed nobody awaits the others, and asyncio would log them."""
    if not receipt.cancelled():
        receipt.exception()
