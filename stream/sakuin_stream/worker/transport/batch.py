"""The unit in which records reach a lane."""

from collections.abc import Sequence
from dataclasses import dataclass

from aiokafka import TopicPartition

from sakuin_stream.kafka import Record


@dataclass(frozen=True, slots=True)
class Batch:
    """Offsets `start` up to `end` of one partition. They may hold no record at all."""

    partition: TopicPartition
    start: int
    end: int
    records: Sequence[Record]
