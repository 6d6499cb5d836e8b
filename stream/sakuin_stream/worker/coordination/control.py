"""The control topic: which generation publishes, who is alive, and how far each stage has come."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import orjson
from aiokafka import TopicPartition

from sakuin.errors import ConfigError
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.writer import Message, Writer
from sakuin_stream.worker.coordination.generation import FORMAT, Generation, control_topic
from sakuin_stream.worker.transport.tail import Bounds, Follower, Offsets, open_bounds

HEARTBEAT_SECONDS = 2
SILENCE_SECONDS = 15
"""A worker that has been silent for this long counts as gone."""


@dataclass(frozen=True, slots=True)
class Activation:
    """One generation's turn at the listings and tags topics."""

    run: str
    previous: str | None
    at: float

    @property
    def term(self) -> str:
        return f"{self.run}@{self.at}"


@dataclass(frozen=True, slots=True)
class Heartbeat:
    name: str
    run: str
    started_at: float
    at: float
    ready: bool
    problem: str | None
    shards: list[int]
    articles: int
    url: str | None
    peer_key: str = field(repr=False)
    """Lets the other workers query this one's shards. It is new at every start."""


def cursor(scope: str, topic: str, partition: int) -> str:
    """The name of an offset below which a stage has done all its work."""
    return f"{scope}/{topic}/{partition}"


_KINDS: Mapping[str, Any] = {"active": Activation, "generation": Generation, "worker": Heartbeat}


class Control:
    """A live copy of the control topic. A key is a kind and a name, and its last record wins."""

    def __init__(self, cluster: Cluster, bounds: Bounds, writer: Writer) -> None:
        self.bounds, self.writer = bounds, writer
        self.generations: dict[str, Generation] = {}
        self.workers: dict[str, Heartbeat] = {}
        self.cursors: dict[str, int] = {}
        self._active: dict[str, Activation] = {}
        self._partition = TopicPartition(control_topic(cluster.topics).name, 0)
        self.follower = Follower(cluster.connection, bounds, [self._partition], self._apply)

    @property
    def active(self) -> Activation | None:
        return self._active.get("")

    def term(self, generation: Generation) -> str | None:
        """None unless the generation is the one that publishes."""
        return self.active.term if self.active and self.active.run == generation.run else None

    def live(self, run: str) -> list[Heartbeat]:
        since = time.time() - SILENCE_SECONDS
        return [beat for beat in self.workers.values() if beat.run == run and beat.at > since]

    async def put(self, kind: str, values: Mapping[str, object]) -> None:
        """Write values by name. None removes one."""
        await self.writer.send(
            Message.to(
                self._partition,
                f"{kind} {name}".encode(),
                None if value is None else orjson.dumps({"format": FORMAT, "value": value}),
            )
            for name, value in values.items()
        )

    async def _apply(self, records: list[Record], positions: Offsets) -> None:
        tables: dict[str, dict[str, Any]] = {
            "active": self._active,
            "generation": self.generations,
            "worker": self.workers,
            "cursor": self.cursors,
        }
        for key, encoded in {record.key or b"": record.value for record in records}.items():
            kind, _, name = key.decode().partition(" ")
            if encoded is None:
                tables.get(kind, {}).pop(name, None)
                continue
            envelope = orjson.loads(encoded)
            if envelope["format"] > FORMAT:
                raise ConfigError(
                    f"The topic {self._partition.topic} has format {envelope['format']}, and this "
                    f"release reads format {FORMAT}. Upgrade Sakuin, or use another --prefix."
                )
            value = envelope["value"]
            tables[kind][name] = _KINDS[kind](**value) if kind in _KINDS else value


@asynccontextmanager
async def open_control(cluster: Cluster) -> AsyncIterator[Control]:
    """The control topic, read to its end and followed from there."""
    async with AsyncExitStack() as stack:
        bounds = await stack.enter_async_context(open_bounds(cluster.connection))
        writer = await Writer.shared(cluster.connection)
        stack.push_async_callback(writer.close)
        control = Control(cluster, bounds, writer)
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(control.follower.run()).cancel)
        await control.follower.catch_up()
        yield control
