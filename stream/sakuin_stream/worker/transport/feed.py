"""Cuts what a consumer fetches into batches, each starting where its reader stands.

aiokafka sends a broker no new fetch while records of any one partition lie unread. So a partition
is read on while its last batch is in hand, or one slow lane would hold up all the others.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import OffsetOutOfRangeError

from sakuin_stream.kafka import Record
from sakuin_stream.worker.transport.batch import Batch

PATIENCE_SECONDS = 1
FIRST_RECORDS = 64
BATCH_BYTES = 2 << 20

_NOWHERE = TopicPartition("", 0)


class Reader(Protocol):
    def position(self, partition: TopicPartition) -> int | None:
        """The offset that the next batch must start at, or None to get none for now."""

    def out_of_range(self, partition: TopicPartition) -> None:
        """Kafka does not hold that position."""


@dataclass(slots=True)
class _Draft:
    """A partition's next batch, as far as it has been read."""

    start: int
    end: int
    records: list[Record] = field(default_factory=list)
    size: int = 0


class Feed:
    """A partition has at most one batch in hand, and one in draft."""

    def __init__(self, consumer: AIOKafkaConsumer, reader: Reader) -> None:
        self._consumer, self._reader = consumer, reader
        self._drafts: dict[TopicPartition, _Draft | None] = {}  # None: paused
        self._in_hand: set[TopicPartition] = set()
        self._astray = False  # whether the consumer may stand elsewhere than the reader
        self._waiter: asyncio.Future[None] | None = None

    def follow(self, partitions: Iterable[TopicPartition]) -> None:
        """Start afresh on these partitions, which the consumer has paused."""
        self._drafts = dict.fromkeys(partitions)
        self.wake()

    def wake(self) -> None:
        """Look at the reader's positions again now."""
        self._astray = True
        self._rouse()

    def end(self, partition: TopicPartition) -> int | None:
        """Where a partition ended at its last fetch."""
        if partition not in self._drafts:
            return None
        end: int | None = self._consumer.last_stable_offset(partition)
        return end

    async def next_batches(self) -> list[Batch]:
        """Wait a moment for batches. Each is in hand until it is released."""
        if not (self._astray or self._fetched() or self._due()):
            await self._wait()
        # It waits out a rebalance, raises the group's errors, and shows that we are still reading.
        await self._consumer.getmany(_NOWHERE)
        if self._astray:
            self._steer()
        for partition in self._fetched():
            try:
                await self._read(partition)
            except OffsetOutOfRangeError:
                self._reader.out_of_range(partition)
        return [self._hand_out(*due) for due in self._due()]

    def release(self, batch: Batch) -> None:
        partition = batch.partition
        self._in_hand.discard(partition)
        draft = self._drafts.get(partition)
        if draft is None or draft.start != self._reader.position(partition):
            self.wake()
        elif draft.end > draft.start:
            self._rouse()

    def _fetched(self) -> list[TopicPartition]:
        """Those with unread records in the consumer, and room for them."""
        drafts = self._drafts
        return [
            partition
            for partition in self._consumer._fetcher._records
            if partition in drafts and not ((d := drafts[partition]) and d.size >= BATCH_BYTES)
        ]

    def _due(self) -> list[tuple[TopicPartition, _Draft]]:
        return [
            (partition, draft)
            for partition, draft in self._drafts.items()
            if draft and draft.end > draft.start and partition not in self._in_hand
        ]

    async def _wait(self) -> None:
        """`getmany` could wait for a fetch too, but at several times the cost of a live article."""
        self._waiter = self._consumer._fetcher._create_fetch_waiter()
        timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._rouse)
        try:
            await self._waiter
        finally:
            timer.cancel()

    def _rouse(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def _read(self, partition: TopicPartition) -> None:
        """A megabyte as fetched can be a gigabyte unpacked, so it is unpacked by degrees."""
        draft, count, taken = self._drafts.get(partition), FIRST_RECORDS, 0
        while True:
            fetched = await self._consumer.getmany(partition, max_records=count)
            if draft is None or self._drafts.get(partition) is not draft:  # paused, or revoked
                return
            draft.records += (more := fetched.get(partition, ()))
            draft.size += sum([len(each.key or b"") + len(each.value or b"") + 1 for each in more])
            draft.end = await self._consumer.position(partition)
            if len(more) < count or draft.size >= BATCH_BYTES:
                return
            count = taken = taken + count

    def _hand_out(self, partition: TopicPartition, draft: _Draft) -> Batch:
        self._in_hand.add(partition)
        self._drafts[partition] = _Draft(draft.end, draft.end)
        return Batch(partition, draft.start, draft.end, draft.records)

    def _steer(self) -> None:
        """Move the consumer to the reader's positions."""
        self._astray = False
        for partition, draft in self._drafts.items():
            if partition in self._in_hand:
                continue
            wanted = self._reader.position(partition)
            if wanted is None:
                self._drafts[partition] = None
                self._consumer.pause(partition)
            elif draft is None or wanted != draft.start:
                self._drafts[partition] = _Draft(wanted, wanted)
                self._consumer.seek(partition, wanted)
                self._consumer.resume(partition)
