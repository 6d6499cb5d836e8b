"""Work on batches of articles, shared among the cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import chain, islice
from typing import Any

from threadpoolctl import threadpool_limits

from sakuin.errors import SakuinError
from sakuin.events import Article
from sakuin.index.versions import Versioned

MAX_DEFAULT_PROCESSES = 6
"""One process reads and stores for all, and cannot keep many more than this busy."""
MIN_BATCHES_FOR_HELP = 6
"""A smaller input is finished sooner than a helper can load the model."""
QUEUED_FOR_EACH = 4
"""Enough batches to keep a helper busy while this process works on one and stores them all."""

_LOST_HELPER = "A helper process was killed, perhaps for want of memory. Try fewer --jobs."

type Batch = Sequence[Versioned]
type Work[T] = Callable[[list[Article]], T]
"""It is given a batch's articles, less the deletes."""

_prepare: Callable[[], Work[Any]]


class Workload[T]:
    """Helper processes start on it at once, while this one is still loading its own model.

    Each helper calls `prepare`, which must be picklable, for its function. `processes` counts
    this one too, and is one a core by default.
    """

    def __init__(
        self, batches: Iterable[Batch], prepare: Callable[[], Work[T]], processes: int | None
    ) -> None:
        batches = iter(batches)
        first = list(islice(batches, MIN_BATCHES_FOR_HELP))
        processes = processes or min(os.process_cpu_count() or 1, MAX_DEFAULT_PROCESSES)
        helpers = processes - 1 if len(first) == MIN_BATCHES_FOR_HELP else 0
        self._batches, self._helpers = chain(first, batches), helpers
        spawn = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(max(helpers, 1), spawn, _start_helper, (prepare,))
        self._queued: dict[Future[T], Batch] = {}
        for batch in islice(self._batches, helpers):
            self._queue(batch)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def results(self, work: Work[T]) -> Iterator[tuple[Batch, T]]:
        """Every batch with its result, in no set order.

        This process takes a batch itself whenever the helpers have enough queued, so the load
        evens out and only a few batches are in memory.
        """
        queued = self._queued
        try:
            with threadpool_limits(1):
                for batch in self._batches:
                    if len(queued) < QUEUED_FOR_EACH * self._helpers:
                        self._queue(batch)
                    else:
                        yield batch, work(_live(batch))
                    yield from self._finished()
                # The pool will not give back a batch that is next in line, but this is sooner.
                while len(queued) > self._helpers:
                    future, batch = queued.popitem()
                    future.cancel()
                    yield batch, work(_live(batch))
                    yield from self._finished()
            for future in as_completed(queued):
                yield queued[future], future.result()
        except BrokenProcessPool:
            raise SakuinError(_LOST_HELPER) from None

    def _finished(self) -> Iterator[tuple[Batch, T]]:
        for future in [future for future in self._queued if future.done()]:
            yield self._queued.pop(future), future.result()

    def _queue(self, batch: Batch) -> None:
        self._queued[self._pool.submit(_help, _live(batch))] = batch


def _live(batch: Batch) -> list[Article]:
    return [record.article for record in batch if not record.article.deleted]


def _start_helper(prepare: Callable[[], Work[Any]]) -> None:
    global _prepare
    _prepare = prepare
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _work() -> Work[Any]:
    """Made for the first batch, so that a failure goes to the parent and not to the terminal."""
    work = _prepare()
    threadpool_limits(1)
    gc.freeze()  # the model is not searched for garbage, neither now nor on the way out
    return work


def _help(articles: list[Article]) -> Any:
    return _work()(articles)
