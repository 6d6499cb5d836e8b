"""What the index and listing lanes share: a database, an outlet, and when to commit."""

import asyncio
import contextlib
import random
import sqlite3
import time
from abc import abstractmethod
from collections.abc import Sequence

from aiokafka import TopicPartition

from sakuin_stream.worker.context import Context
from sakuin_stream.worker.lanes.lane import Lane, gap_error
from sakuin_stream.worker.lanes.outlet import Outlet
from sakuin_stream.worker.lanes.store import Store, is_damage

# No output waits for a commit, so a longer gap only leaves more to replay after a crash. A commit
# holds up its lane while it writes each changed page once, so rare ones cost less in all.
COMMIT_SECONDS = 10
PAUSE_HASTE = 5
"""While no records come, a commit holds up nothing, and is due this many times as soon."""
UNCHANGED_COMMIT_SECONDS = 60


def _commit_gap() -> float:
    """Lanes that kept in step would all wait for the disk at once."""
    return COMMIT_SECONDS * random.uniform(0.7, 1)


class StaleStateError(Exception):
    """The state holds records that Kafka has lost."""


class StatefulLane(Lane):
    store: Store
    outlet: Outlet

    def __init__(
        self,
        context: Context,
        name: str,
        inputs: Sequence[TopicPartition],
        outputs: Sequence[TopicPartition],
    ) -> None:
        super().__init__(context)
        self._name, self._inputs, self._outputs = name, inputs, outputs
        self._cleanup = contextlib.AsyncExitStack()
        self._failure: BaseException | None = None
        self._committed_at = time.monotonic()
        self._committed_changes = 0
        self._commit_gap = _commit_gap()
        self.edition = context.catalog.current

    @abstractmethod
    async def start(self) -> None:
        """Finish opening, now that the store and the outlet are there."""

    @abstractmethod
    def unload(self) -> None:
        """On the engine: free what `start` loaded, if it did, before a successor loads its own."""

    async def open(self, *, after_failure: bool) -> None:
        context, run = self.context, self.context.engine.run
        # Runs even if the opening below is cancelled, and after it, as the engine keeps order.
        self._cleanup.push_async_callback(run, self._close_store)
        await run(self._open_store, after_failure)
        self._cleanup.push_async_callback(run, self.unload)
        self._cleanup.push_async_callback(self.outlet.release)
        starts = await context.control.bounds.starts(self._inputs)
        ends = await context.control.bounds.ends(self._inputs)
        self.positions = self.store.read
        for partition, start in starts.items():
            position = self.positions.get(partition, 0)
            if position > ends[partition]:
                raise StaleStateError(f"{partition.topic} ends before offset {position}")
            # Feedback is only deleted once it has left its window.
            if position < start and partition.topic != context.generation.feedback:
                remedy = "delete that topic, and the worker fills it again from the input topics."
                raise gap_error(partition, position, start, remedy)
            self.positions[partition] = max(position, start)
        await self.start()

    async def close(self, failure: BaseException | None) -> None:
        self._failure = failure
        async with self._cleanup:
            if failure is None:
                await self.context.engine.run(self.checkpoint)

    def checkpoint(self) -> None:
        """On the engine: save all that makes the next start quick."""
        self.store.note_offsets()
        self.store.commit()

    async def commit_if_due(self) -> None:
        """Call this only when all output is acknowledged."""
        context, db = self.context, self.store.db
        gap = self._commit_gap / (PAUSE_HASTE if context.engine.idle else 1)
        if db.total_changes == self._committed_changes:
            gap = UNCHANGED_COMMIT_SECONDS
        if time.monotonic() - self._committed_at < gap:
            return
        await context.engine.run(self.store.note_offsets, brief=True)
        await asyncio.to_thread(self.store.commit)  # off the engine, so only this lane waits
        self._committed_at, self._committed_changes = time.monotonic(), db.total_changes
        self._commit_gap = _commit_gap()

    def _open_store(self, check: bool) -> None:
        self.store = Store(
            self.context.folder(self._name), self.context.generation.run, check=check
        )
        self.outlet = Outlet(self.context, self, self.store, self._outputs)

    def _close_store(self) -> None:
        with contextlib.suppress(AttributeError, sqlite3.Error, OSError):  # never opened, or gone
            failure = self._failure
            if failure and (is_damage(failure) or isinstance(failure, StaleStateError)):
                self.store.discard()
            else:
                self.store.close()
