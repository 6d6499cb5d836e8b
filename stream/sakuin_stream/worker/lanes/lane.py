"""A lane does one stage's work for one partition. After any failure a new one takes its place."""

import time
from abc import ABC, abstractmethod

from aiokafka import TopicPartition

from sakuin_stream.kafka import GapError
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.transport.batch import Batch
from sakuin_stream.worker.transport.tail import Offsets

IDLE_SECONDS = 0.5
RECORDS_PER_ARTICLE = 32
"""About how many other records are dealt with in the time that it takes to index an article."""


class NotOwnerError(Exception):
    """The partition has gone to another worker."""


class Lane(ABC):
    """Its methods run one at a time, on the event loop, and hand their work to the engine."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.positions: Offsets = {}
        """The next offset of each input."""
        self.cursors: dict[str, int] = {}
        """What it has finished, for the control topic."""
        self.pulsed_at = time.monotonic()

    @abstractmethod
    async def open(self, *, after_failure: bool) -> None: ...

    @abstractmethod
    async def handle(self, batch: Batch) -> None:
        """Apply the records, wait until the output is acknowledged, and move the position."""

    @abstractmethod
    async def close(self, failure: BaseException | None) -> None: ...

    async def tick(self) -> float:
        """Do one step of whatever is due, and return the seconds until the next."""
        return IDLE_SECONDS

    @property
    def ready(self) -> bool:
        return True

    def pulse(self) -> None:
        """Show the health check that work is getting done."""
        self.pulsed_at = time.monotonic()


def gap_error(partition: TopicPartition, position: int, start: int, remedy: str) -> GapError:
    return GapError(
        f"Kafka has deleted offsets {position} to {start - 1} of {partition.topic}, partition "
        f"{partition.partition}, which this worker needs. It stops rather than publish listings "
        f"from a gap. Set retention.ms and retention.bytes to -1 on the topic. Then {remedy}"
    )
