"""A lane's share of some compacted topics, kept equal to its state through crashes and moves.

Output is sent before state is committed, so the topics may be ahead of the database. A new owner
therefore fences the old one, and reads back all that was written since its last commit. Those
keys are in doubt. While the owner catches up it sends nothing, and the keys that it would have
sent join the doubts. At last it settles each doubt by sending the key's true value, if that
differs. Readers see no step backwards and no rebuild.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence

from aiokafka import TopicPartition

from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message, Writer
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.lanes.lane import Lane, NotOwnerError
from sakuin_stream.worker.lanes.store import Store
from sakuin_stream.worker.transport.tail import Offsets, open_tail, reached

SETTLE_STEP = 500

Name = tuple[str, bytes]
"""A topic and a key."""

# `digest` is of the value in the topic, or null if that is unknown.
_TABLE = """CREATE TABLE IF NOT EXISTS doubts (
    topic TEXT, key BLOB, number INT, digest BLOB, PRIMARY KEY (topic, key)) WITHOUT ROWID"""


def digest(value: bytes | None) -> bytes:
    return b"" if value is None else hashlib.sha256(value).digest()[:16]


class Outlet:
    def __init__(
        self, context: Context, lane: Lane, store: Store, partitions: Sequence[TopicPartition]
    ) -> None:
        self._context, self._lane, self._store = context, lane, store
        self._partitions = partitions
        self._writer: Writer | None = None
        self._goal: Offsets = {}
        self.holding = True
        store.db.execute(_TABLE)

    async def claim(self, name: str, is_mine: Callable[[Record], bool]) -> None:
        context, store = self._context, self._store
        await self._confirm()  # so as not to fence the rightful owner for nothing
        connection = context.config.cluster.connection
        self._writer = await Writer.claim(connection, name, self._partitions)
        await self._confirm()  # now any later owner's claim must come after ours
        await context.catalog.follower.catch_up()  # or we might undo an edit that the last one saw
        ends = await context.control.bounds.ends([*self._partitions, *store.read])
        self._goal = {partition: ends.pop(partition) for partition in store.read}
        starts = {partition: store.written.get(partition, 0) for partition in ends}
        if not reached(starts, ends):
            async with open_tail(connection, starts) as tail:
                async for records in tail.until(ends):
                    await context.engine.run(self._note_found, filter(is_mine, records))
                    self._lane.pulse()
        store.written.update(ends)

    async def release(self) -> None:
        writer, self._writer, self.holding = self._writer, None, True
        if writer:
            await writer.close()

    @property
    def caught_up(self) -> bool:
        """Whether the lane has read all that a former owner can have read."""
        return self._writer is not None and reached(self._store.read, self._goal)

    def in_doubt(self) -> bool:
        return self._store.db.execute("SELECT 1 FROM doubts").fetchone() is not None

    def forget(self) -> None:
        """On the engine: make the next claim read the topics back from their start."""
        self._store.written.update(dict.fromkeys(self._partitions, 0))
        self._store.db.execute("DELETE FROM doubts")

    def sift(self, messages: Iterable[Message]) -> list[Message]:
        """On the engine: the messages that may be sent now."""
        if not self.holding:
            return list(messages)
        self._store.db.executemany(
            "INSERT OR IGNORE INTO doubts VALUES (?, ?, ?, NULL)",
            ((topic, key, number) for topic, number, key, _ in messages),
        )
        return []

    async def send(self, messages: Sequence[Message], timestamp: int | None = None) -> None:
        if messages:
            assert self._writer is not None
            self._store.written.update(await self._writer.send(messages, timestamp))
            self._context.metrics.count_sent(messages)

    async def settle(self, restate: Callable[[list[Name]], Mapping[Name, bytes | None]]) -> None:
        """Mend every key in doubt. `restate` gives the true values, and may omit absent ones."""
        while (repairs := await self._context.engine.run(self._repairs, restate)) is not None:
            await self.send(repairs)
            self._lane.pulse()
        self.holding = False

    async def skip_ahead(self) -> None:
        """Spare the next claim from reading what only other lanes have written."""
        ends = await self._context.control.bounds.ends(self._partitions)
        if await self._context.confirm(self._store.read):
            self._store.written.update(ends)

    async def _confirm(self) -> None:
        if not await self._context.confirm(self._store.read):
            raise NotOwnerError

    def _note_found(self, records: Iterable[Record]) -> None:
        self._store.db.executemany(
            "INSERT OR REPLACE INTO doubts VALUES (?, ?, ?, ?)",
            [(each.topic, each.key, each.partition, digest(each.value)) for each in records],
        )

    def _repairs(
        self, restate: Callable[[list[Name]], Mapping[Name, bytes | None]]
    ) -> list[Message] | None:
        db = self._store.db
        doubts = db.execute("SELECT * FROM doubts LIMIT ?", (SETTLE_STEP,)).fetchall()
        if not doubts:
            return None
        names = [row[:2] for row in doubts]
        db.executemany("DELETE FROM doubts WHERE topic = ? AND key = ?", names)
        values = restate(names)
        return [
            Message(topic, number, key, value)
            for topic, key, number, found in doubts
            if digest(value := values.get((topic, key))) != found
        ]
