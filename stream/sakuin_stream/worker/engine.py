"""The one thread on which all indexing runs, so the event loop stays free."""

import asyncio
import itertools
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

BATCH_SIZE = 256
BATCH_SIZE_BESIDE_QUERIES = 24
QUIET_SECONDS = 10

IDLE_SECONDS = 0.2

_QUERY, _BRIEF, _WORK, _SPARE = range(4)


class Engine:
    """Runs functions one at a time: queries, then brief jobs, then the rest in the order given."""

    def __init__(self) -> None:
        self._jobs: queue.PriorityQueue[tuple[int, int, Future[Any], Callable[[], Any]]]
        self._jobs = queue.PriorityQueue()
        self._tickets = itertools.count()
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

    async def spare(self, function: Callable[[], T]) -> T:
        """Run it once nothing else is waiting."""
        return await self._submit(_SPARE, function)

    async def run(self, function: Callable[..., T], *arguments: Any, brief: bool = False) -> T:
        """A `brief` job goes ahead, so that an article queues behind others' scoring only once."""
        return await self._submit(_BRIEF if brief else _WORK, lambda: function(*arguments))

    async def query(self, function: Callable[..., T], *arguments: Any) -> T:
        self._last_query = time.monotonic()
        return await self._submit(_QUERY, lambda: function(*arguments))

    def _submit(self, priority: int, job: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        self._jobs.put((priority, next(self._tickets), future, job))
        return asyncio.wrap_future(future)

    def _serve(self) -> None:
        while True:
            _run(*self._jobs.get()[2:])


def _run(future: Future[T], job: Callable[[], T]) -> None:
    if not future.set_running_or_notify_cancel():
        return
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)
    except BaseException as panic:  # how a Rust extension fails
        future.set_exception(RuntimeError(f"{type(panic).__name__}: {panic}"))
