"""Where all indexing runs, one job at a time. Long jobs have a thread, so the loop stays free."""

import asyncio
import heapq
import itertools
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sakuin_stream.kafka import Record

BATCH_SIZE = 256
BATCH_SIZE_BESIDE_QUERIES = 24
QUIET_SECONDS = 10

IDLE_SECONDS = 0.2

BRIEF_BYTES = 64 << 10
BRIEF_JOBS_A_TURN = 4
"""How many brief jobs may go ahead of each long one."""

LULL_TURNS, LULL_TURN_SECONDS = 6, 0.000_1
"""A lull is this many turns of the loop in a row, each shorter than this."""
LULL_PATIENCE_SECONDS = 0.05


def is_brief(records: Sequence[Record]) -> bool:
    """Whether these are a live stream's few records, and not a backlog."""
    return sum([len(record.value or b"") for record in records]) <= BRIEF_BYTES


class Engine:
    """Runs functions one at a time. Queries go first; brief jobs and long ones take turns.

    That is fair queueing: time is counted in brief jobs, and each job is due its own length after
    the last of its kind. If brief jobs always went first, a slow machine would have time for
    nothing else, and a lane that had fallen behind would never catch up.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "engine")
        self._busy = False
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []  # a heap, by when due
        self._tickets = itertools.count()
        self._now = 0.0
        self._last_due = {True: 0.0, False: 0.0}  # by whether the job is brief
        self._last_query = self._last_records = -math.inf

    @property
    def batch_size(self) -> int:
        """Articles to a job. A query waits for the job in hand, so jobs shrink when one comes."""
        quiet = time.monotonic() - self._last_query > QUIET_SECONDS
        return BATCH_SIZE if quiet else BATCH_SIZE_BESIDE_QUERIES

    @property
    def idle(self) -> bool:
        """Whether no record has come for a moment."""
        return time.monotonic() - self._last_records > IDLE_SECONDS

    def note_records(self) -> None:
        self._last_records = time.monotonic()

    async def run[T](self, function: Callable[..., T], *arguments: Any, brief: bool = False) -> T:
        """A `brief` job runs on the loop: to share Python with it would cost as much as the job."""
        length = 1 if brief else BRIEF_JOBS_A_TURN
        due = self._last_due[brief] = max(self._last_due[brief], self._now) + length
        await self._take_turn(due)
        if not brief:
            return await self._on_thread(function, *arguments)
        try:
            return _call(function, *arguments)
        finally:
            self._pass_turn()

    async def query[T](self, function: Callable[..., T], *arguments: Any) -> T:
        self._last_query = time.monotonic()
        await self._take_turn(-math.inf)
        return await self._on_thread(function, *arguments)

    async def lull(self) -> None:
        """Let the loop finish what it has in hand, unless that takes long or the engine is busy.

        A request to Kafka takes about ten turns of the loop. With a brief job at every turn, it
        would take as long as ten jobs, and articles would pile up between the stages.
        """
        quiet, deadline = 0, time.monotonic() + LULL_PATIENCE_SECONDS
        while quiet < LULL_TURNS and not self._busy and (began := time.monotonic()) < deadline:
            await asyncio.sleep(0)
            quiet = quiet + 1 if time.monotonic() - began < LULL_TURN_SECONDS else 0

    async def _take_turn(self, due: float) -> None:
        if self._busy:
            turn = asyncio.get_running_loop().create_future()
            heapq.heappush(self._waiting, (due, next(self._tickets), turn))
            try:
                await turn
            except asyncio.CancelledError:
                if not turn.cancelled():  # it had just been given the turn
                    self._pass_turn()
                raise
        self._busy, self._now = True, max(self._now, due)

    def _pass_turn(self, *_: object) -> None:
        while self._waiting:
            if not (turn := heapq.heappop(self._waiting)[2]).cancelled():
                turn.set_result(None)
                return
        self._busy = False

    def _on_thread[T](self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        """The turn ends with the job, even if its caller is cancelled before."""
        job = asyncio.get_running_loop().run_in_executor(self._thread, _call, function, *arguments)
        job.add_done_callback(self._pass_turn)
        return asyncio.shield(job)


def _call[T](function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Exception, KeyboardInterrupt:
        raise
    except BaseException as panic:  # how a Rust extension fails
        raise RuntimeError(f"{type(panic).__name__}: {panic}") from panic
