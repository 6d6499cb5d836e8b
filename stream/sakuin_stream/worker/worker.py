"""One worker: its lanes, and the duties that go with them."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict

from aiokafka.errors import KafkaError

from sakuin.errors import ConfigError
from sakuin.model import Model
from sakuin_stream.kafka import BrokerError
from sakuin_stream.worker.assignment import Assignment
from sakuin_stream.worker.catalog_feed import CatalogFeed
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.coordination.activation import Succession
from sakuin_stream.worker.coordination.control import HEARTBEAT_SECONDS, Control, Heartbeat
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.engine import Engine
from sakuin_stream.worker.serving.metrics import Metrics
from sakuin_stream.worker.stages.index import IndexLane
from sakuin_stream.worker.state_folder import drop_other_generations

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.1
FAREWELL_SECONDS = 3


class Worker:
    def __init__(
        self,
        config: WorkerConfig,
        model: Model,
        generation: Generation,
        control: Control,
        tasks: asyncio.TaskGroup,
    ) -> None:
        """Whatever runs in the background goes in `tasks`, so that a failure stops it all."""
        engine, metrics = Engine(), Metrics(generation)
        catalog = CatalogFeed(config, control, generation, model, engine, lambda: lanes.wake())
        self.context = Context(
            config,
            model,
            generation,
            engine,
            control,
            catalog,
            metrics,
            confirm=lambda positions: lanes.driver.confirm(positions),
            backlogged=lambda: lanes.backlogged(),
        )
        lanes: Assignment = Assignment(self.context, tasks)
        self.lanes = lanes

        metrics.articles.set_function(self.articles)
        metrics.keywords.set_function(lambda: len(catalog.current.catalog.keywords))
        metrics.active.set_function(lambda: control.term(generation) is not None)

        self.url: str | None = None
        self.peer_key = secrets.token_urlsafe()
        self._tasks = tasks
        self._started_at = time.time()
        self._in_touch_at = time.monotonic()
        self._succession = Succession(config, control, generation, lanes.wake)
        self._announced_ready = self._stopping = False
        self._beat: Heartbeat | None = None

    @property
    def ready(self) -> bool:
        """Its lanes are recovered, and its generation publishes or is built and on standby."""
        serving = self._succession.built
        return serving and self.lanes.ready and not self._stopping and self.problem is None

    @property
    def problem(self) -> str | None:
        """Why the worker is making no progress, if it is not."""
        limit = self.context.config.stall_timeout
        if (silence := time.monotonic() - self._in_touch_at) > limit + HEARTBEAT_SECONDS:
            return f"out of touch with Kafka or its consumer group for {silence:.0f} s"
        stalled = [keeper.name for keeper in self.lanes.keepers if keeper.stalled_for > limit]
        return f"no progress in {limit:g} s: {', '.join(stalled)}" if stalled else None

    async def run(self, until: Callable[[], Awaitable[None]]) -> None:
        context, start = self.context, self._tasks.create_task
        control, generation = context.control, context.generation
        await self._heartbeat()  # first, so that nobody retires the generation as abandoned
        await control.follower.catch_up()
        await control.put("generation", {generation.run: asdict(generation)})
        known = {generation.name, *(each.name for each in control.generations.values())}
        await asyncio.to_thread(drop_other_generations, context.config.state, known)
        services = [start(context.catalog.follower.run())]
        await context.catalog.follower.catch_up()
        services.append(start(self.lanes.driver.run()))
        duties = [
            start(_repeat(self._report, REPORT_SECONDS)),
            start(_repeat(self._measure, HEARTBEAT_SECONDS)),
            start(_repeat(self._succession.step, 0.5)),
        ]
        await until()

        self._stopping = True
        log.info("Stopping")
        await self.lanes.stop()
        for task in duties:
            task.cancel()
        try:
            async with asyncio.timeout(FAREWELL_SECONDS):
                await self._report_cursors()
                await control.put("worker", {context.config.name: None})
        except KafkaError, TimeoutError:
            log.warning("Kafka is out of reach, so the next start will repeat some work")
        for task in services:
            task.cancel()

    async def _report(self) -> None:
        name = self.context.config.name
        if (beat := self.context.control.workers.get(name)) and beat.started_at > self._started_at:
            raise ConfigError(f"Another worker has started as {name}. Give each its own --name.")
        await self._report_cursors()
        ready = self.ready
        if self._beat and self._beat.ready != ready:
            await self._heartbeat()
        if ready and not self._announced_ready:
            self._announced_ready = True
            log.info("Ready", extra={"url": self.url})

    async def _report_cursors(self) -> None:
        control = self.context.control
        cursors = {k: at for each in self.lanes.keepers for k, at in each.latest.cursors.items()}
        moved = {name: at for name, at in cursors.items() if control.cursors.get(name) != at}
        await control.put("cursor", moved)

    async def _measure(self) -> None:
        context, lanes, metrics = self.context, self.lanes, self.context.metrics
        await self._heartbeat()
        await lanes.refresh_ends()
        metrics.sample(lanes.lags())
        if lanes.driver.joined:
            await context.confirm(lanes.positions())  # for Kafka's own lag monitors
            self._in_touch_at = time.monotonic()

    async def _heartbeat(self) -> None:
        context, shards = self.context, self.lanes.open(IndexLane)
        self._beat = Heartbeat(
            name=context.config.name,
            run=context.generation.run,
            started_at=self._started_at,
            at=time.time(),
            ready=self.ready,
            problem=self.problem,
            shards=sorted(lane.number for lane in shards),
            articles=self.articles(),
            url=self.url,
            peer_key=self.peer_key,
        )
        await context.control.put("worker", {context.config.name: self._beat})

    def articles(self) -> int:
        return sum(len(lane.shard) for lane in self.lanes.open(IndexLane))


async def _repeat(duty: Callable[[], Awaitable[None]], seconds: float) -> None:
    """A duty that fails for want of Kafka is simply done at its next turn."""
    while True:
        try:
            await duty()
        except (KafkaError, BrokerError) as error:
            log.warning("Kafka is out of reach", extra={"error": repr(error)})
        await asyncio.sleep(seconds)
