"""Where all indexing runs, one job at a time. Long jobs have a thread, so the loop stays free."""

import asyncio
import itertools
import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from sakuin_stream.kafka import Record

T = TypeVar("T")

BATCH_SIZE = 256
BATCH_SIZE_BESIDE_QUERIES = 24
QUIET_SECONDS = 10

IDLE_SECONDS = 0.2

BRIEF_BYTES = 64 << 10

BRIEF_JOBS_A_TURN = 4
"""How many brief jobs may go ahead of each long one."""

_Job = tuple[float, int, Future[Any], Callable[[], Any]]
"""When it is due, its ticket, its result and its function."""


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
        self._jobs: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._now = 0.0
        self._last_due = {True: 0.0, False: 0.0}  # by whether the job is brief
        self._tickets = itertools.count()
        self._turn = threading.Lock()
        self._last_query = self._last_records = -math.inf
        threading.Thread(target=self._serve, name="engine", daemon=True).start()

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

    async def run(self, function: Callable[..., T], *arguments: Any, brief: bool = False) -> T:
        """A `brief` job goes ahead, so that an article queues behind others' scoring only once.

        If the engine is free it runs right here: changing threads would cost as much as the job.
        """
        if brief and self._jobs.empty() and self._turn.acquire(blocking=False):
            try:
                return _call(function, *arguments)
            finally:
                self._turn.release()
        length = 1 if brief else BRIEF_JOBS_A_TURN
        due = self._last_due[brief] = max(self._last_due[brief], self._now) + length
        return await self._submit(due, lambda: function(*arguments))

    async def query(self, function: Callable[..., T], *arguments: Any) -> T:
        self._last_query = time.monotonic()
        return await self._submit(-math.inf, lambda: function(*arguments))

    def _submit(self, due: float, job: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        self._jobs.put((due, next(self._tickets), future, job))
        return asyncio.wrap_future(future)

    def _serve(self) -> None:
        while True:
            self._run(*self._jobs.get())

    def _run(self, due: float, _ticket: int, future: Future[T], job: Callable[[], T]) -> None:
        self._now = max(self._now, due)
        if not future.set_running_or_notify_cancel():
            return
        try:
            with self._turn:
                result = _call(job)
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(result)


def _call(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except (Exception, KeyboardInterrupt):
        raise
    except BaseException as panic:  # how a Rust extension fails
        raise RuntimeError(f"{type(panic).__name__}: {panic}") from panic
