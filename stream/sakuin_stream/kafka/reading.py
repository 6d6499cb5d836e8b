"""Reading a topic from its start, in no consumer group."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import OffsetOutOfRangeError

from sakuin_stream.kafka.clients import consumer_client
from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError, GapError, TopicError

STALL_SECONDS = 60


class Record(Protocol):
    """A record as kafka-python and aiokafka both give it. `timestamp` is in milliseconds."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]


class TopicReader:
    """A position in one topic, on a consumer from `consumer_client`.

    `start` maps partitions to their first wanted offsets; the others are read from 0. If Kafka
    has deleted a wanted record that is a `GapError`, which `allow_gaps` only notes in `gaps`.
    Holes left by compaction and transactions are no gaps.
    """

    def __init__(
        self,
        consumer: KafkaConsumer,
        topic: str,
        partitions: Iterable[int] | None = None,
        *,
        start: Mapping[int, int] | None = None,
        allow_gaps: bool = False,
    ) -> None:
        if topic not in consumer.topics():
            raise TopicError(
                f"There is no topic {topic}. Check --prefix; "
                "`sakuin send` and `sakuin worker` create the topics."
            )
        if partitions is None:
            partitions = consumer.partitions_for_topic(topic)
        self._consumer = consumer
        self._allow_gaps = allow_gaps
        self.gaps: dict[int, GapError] = {}
        self._partitions = [TopicPartition(topic, number) for number in sorted(partitions)]
        consumer.assign(self._partitions)
        self._seek({part: (start or {}).get(part.partition, 0) for part in self._partitions})

    @property
    def positions(self) -> dict[int, int]:
        """The next offset to read in each partition."""
        return {part.partition: self._consumer.position(part) for part in self._partitions}

    def ends(self) -> dict[int, int]:
        """The offset after the last committed record of each partition."""
        ends = self._consumer.end_offsets(self._partitions)
        return {part.partition: offset for part, offset in ends.items()}

    def poll(self, seconds: float = 0.2) -> list[Record]:
        """The next records, or none if the time runs out first."""
        try:
            batches = self._consumer.poll(timeout_ms=1000 * seconds)
        except OffsetOutOfRangeError:
            self._seek({part: self._consumer.position(part) for part in self._partitions})
            return []
        return [record for batch in batches.values() for record in batch]

    def to_end(self, ends: Mapping[int, int] | None = None) -> Iterator[Record]:
        """The records before `ends`, by default the present ends, in order within a partition."""
        ends = self.ends() if ends is None else ends
        positions, moved_at = self.positions, time.monotonic()
        while any(positions[number] < end for number, end in ends.items()):
            yield from (record for record in self.poll() if record.offset < ends[record.partition])
            if (now := self.positions) != positions:
                positions, moved_at = now, time.monotonic()
            elif time.monotonic() - moved_at > STALL_SECONDS:
                topic = self._partitions[0].topic
                raise BrokerError(f"Kafka has sent nothing of {topic} for {STALL_SECONDS} s.")
        for part in self._partitions:
            if positions[part.partition] > ends[part.partition]:
                self._consumer.seek(part, ends[part.partition])

    def _seek(self, wanted: Mapping[TopicPartition, int]) -> None:
        firsts = self._consumer.beginning_offsets(self._partitions)
        for part, offset in wanted.items():
            if firsts[part] > offset:
                self.gaps[part.partition] = GapError(
                    f"Kafka has deleted offsets {offset} to {firsts[part] - 1} of {part.topic}, "
                    f"partition {part.partition}, so the result would be incomplete. Work from "
                    "files, or send the data again under a new --prefix. To prevent this, set "
                    "retention.ms and retention.bytes to -1 on the topic."
                )
                if not self._allow_gaps:
                    raise self.gaps[part.partition]
            self._consumer.seek(part, max(offset, firsts[part]))


def read_to_end(
    connection: Connection,
    topic: str,
    partitions: Iterable[int] | None = None,
    *,
    start: Mapping[int, int] | None = None,
    allow_gaps: bool = False,
) -> Iterator[Record]:
    """Every committed record that the topic holds now. See `TopicReader`."""
    with consumer_client(connection) as consumer:
        reader = TopicReader(consumer, topic, partitions, start=start, allow_gaps=allow_gaps)
        yield from reader.to_end()
