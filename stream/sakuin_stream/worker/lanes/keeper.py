"""Keeps one lane going: feeds it, ticks it, and replaces it from its last commit when it fails."""

import asyncio
import logging
import math
import sqlite3
import time
import traceback
from collections import deque
from collections.abc import Callable

from aiokafka.errors import KafkaError

from sakuin.errors import ConfigError
from sakuin_stream.kafka import BrokerError, GapError
from sakuin_stream.worker.lanes.lane import Lane, NotOwnerError
from sakuin_stream.worker.transport.batch import Batch

log = logging.getLogger(__name__)

# A claim that lies idle for a day is forgotten by Kafka, and then fences nobody.
RENEW_SECONDS = 12 * 3600
STOP_SECONDS = 10
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.1, 5.0
RECOVERED_SECONDS = 5

_KAFKA_FAILURES = KafkaError, BrokerError, NotOwnerError, TimeoutError


class Keeper:
    def __init__(
        self,
        name: str,
        make: Callable[[], Lane],
        lag: Callable[[Lane], int],
        on_change: Callable[[BaseException | None], None],
    ) -> None:
        """`on_change` is told when the lane opens, and with the cause when it fails."""
        self.name, self._make, self._lag, self._on_change = name, make, lag, on_change
        self._latest = make()
        self._open = False
        self._batches: deque[tuple[Batch, asyncio.Event]] = deque()
        self._woken = asyncio.Event()
        self._renew_at = math.inf
        self._stopping = False
        self._failing_since: float | None = None
        self._deadline: asyncio.Timeout | None = None

    @property
    def lane(self) -> Lane | None:
        return self._latest if self._open else None

    @property
    def latest(self) -> Lane:
        """The present lane, even if it is closed."""
        return self._latest

    @property
    def stalled_for(self) -> float:
        return time.monotonic() - min(self._latest.pulsed_at, self._failing_since or math.inf)

    async def process(self, batch: Batch) -> None:
        """If the lane cannot take the batch, its position stays, and the batch is fetched again."""
        if self._open:
            self._batches.append((batch, done := asyncio.Event()))
            self.wake()
            await done.wait()

    def wake(self) -> None:
        self._woken.set()

    def renew(self) -> None:
        self._renew_at = 0
        self.wake()

    def stop(self) -> None:
        """End `run`, after the step in hand if that ends soon."""
        if self._deadline and not self._stopping:
            patience = STOP_SECONDS if self._open else 0
            self._deadline.reschedule(asyncio.get_running_loop().time() + patience)
        self._stopping = True
        self.wake()

    async def run(self) -> None:
        delay, suspect = FIRST_RETRY_SECONDS, False
        while not self._stopping:
            failure = await self._live_once(suspect)
            if self._stopping:
                return
            if isinstance(failure, GapError | ConfigError):
                raise failure
            if failure:
                if self._failing_since is None:
                    self._failing_since, delay = time.monotonic(), FIRST_RETRY_SECONDS
                suspect = not isinstance(failure, _KAFKA_FAILURES)
                self._report(failure)
                traceback.clear_frames(failure.__traceback__)  # they may hold a whole shard
                self._woken.clear()
                await self._sleep(delay)
                delay = min(2 * delay, LAST_RETRY_SECONDS)
            self._latest = self._make()

    async def _live_once(self, after_failure: bool) -> BaseException | None:
        lane = self._latest
        failure: BaseException | None = None
        try:
            async with asyncio.timeout(None) as self._deadline:
                self._renew_at = time.monotonic() + RENEW_SECONDS
                await lane.open(after_failure=after_failure)
                self._open = True
                self._on_change(None)
                await self._serve(lane)
        except BaseException as error:
            failure = error
            if not isinstance(error, Exception):
                raise
        finally:
            self._open, self._deadline = False, None
            while self._batches:
                self._batches.pop()[1].set()
            try:
                await lane.close(failure)
            except (sqlite3.Error, OSError) as error:
                failure = failure or error
        return failure

    async def _serve(self, lane: Lane) -> None:
        opened_at = time.monotonic()
        while not self._stopping and time.monotonic() < self._renew_at:
            self._woken.clear()
            if self._batches:
                batch, done = self._batches[0]
                if lane.positions[batch.partition] == batch.start:
                    lane.context.engine.note_records()
                    await lane.handle(batch)
                    lane.context.metrics.count_read(batch)
                    lane.pulse()
                self._batches.popleft()
                done.set()
            delay = await lane.tick()
            if not self._lag(lane):
                lane.pulse()
            if time.monotonic() - opened_at > RECOVERED_SECONDS:
                self._failing_since = None
            await (self._sleep(delay) if delay and not self._batches else asyncio.sleep(0))

    async def _sleep(self, seconds: float) -> None:
        alarm = asyncio.get_running_loop().call_later(seconds, self.wake)
        try:
            await self._woken.wait()
        finally:
            alarm.cancel()

    def _report(self, failure: BaseException) -> None:
        expected = isinstance(failure, (*_KAFKA_FAILURES, sqlite3.Error, OSError))
        log.warning(
            "Lane failed, and restarts from its last commit",
            extra={"lane": self.name, "error": f"{type(failure).__name__}: {failure}"},
            exc_info=None if expected else failure,
        )
        self._on_change(failure)
