"""A Faust app whose agents each get a whole batch as one event.

Faust spends 160 µs on every event and commits offsets apart from any state. So this module stands
in for its Kafka consumer. Topics, the conductor, streams, agents and the sticky partition assignor
remain Faust's own. No other module touches Faust.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

import faust
from aiokafka import TopicPartition
from faust.app.base import BootStrategy as FullBootStrategy
from faust.types.tuples import TP, Message
from mode import Service

from sakuin_stream.worker.transport.batch import Batch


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


class _Consumer(Service):
    """What Faust asks of its consumer."""

    def __init__(self, subscribe: Callable[[list[str]], None]) -> None:
        super().__init__()
        self._subscribe = subscribe
        self._unacked_messages = self.unacked = set[Message]()

    async def subscribe(self, topics: Iterable[str]) -> None:
        self._subscribe(list(topics))

    def on_buffer_full(self, partition: TP) -> None: ...

    def on_buffer_drop(self, partition: TP) -> None: ...

    async def on_task_error(self, error: BaseException) -> None: ...


class Agents:
    def __init__(self, group: str, subscribe: Callable[[list[str]], None]) -> None:
        """`subscribe` gets the topics of all the agents, once they have started."""
        self._app = _App(
            group,
            loop=asyncio.get_running_loop(),
            table_standby_replicas=0,
            topic_allow_declare=False,
            canonical_url="http://worker",  # the assignor demands one that survives a restart
        )
        self._app.consumer = _Consumer(subscribe)  # type: ignore[assignment]
        self.assignor = self._app.assignor

    def declare(
        self, name: str, topics: Mapping[str, int], handle: Callable[[Batch], Awaitable[None]]
    ) -> None:
        """An agent on topics with these partition counts. `handle` must not raise."""
        source = self._app.topic(*topics, schema=_BatchSchema(), acks=False)

        @self._app.agent(source, name=name, concurrency=sum(topics.values()))
        async def _(batches: faust.StreamT[Batch]) -> None:
            async for batch in batches:
                await handle(batch)

    async def start(self) -> None:
        await self._app.start()

    async def stop(self) -> None:
        await self._app.stop()

    async def assign(self, partitions: Iterable[TopicPartition]) -> None:
        await self._app.topics.on_partitions_assigned({TP(*part) for part in partitions})

    async def deliver(self, batch: Batch) -> None:
        topic, number = batch.partition
        event = Message(topic, number, batch.start, 0, 0, None, None, None, None, generation_id=0)
        event.value = batch  # type: ignore[assignment]
        await self._app.topics.on_message(event)
