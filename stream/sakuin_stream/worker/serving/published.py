"""A copy of the listings topic, so that any worker can serve any keyword's page."""

import asyncio
from datetime import UTC, datetime

from sakuin.index.database import scratch_database
from sakuin.text import keyword_key
from sakuin_stream.kafka import Record
from sakuin_stream.web.host import Published
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.lanes.store import CACHE_KIB
from sakuin_stream.worker.transport.tail import Follower, Offsets


class PublishedPages:
    """It costs nothing until a page is first asked for."""

    def __init__(self, context: Context, tasks: asyncio.TaskGroup) -> None:
        generation = context.generation
        self._db = scratch_database()
        self._db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        self._db.execute("CREATE TABLE pages (key TEXT PRIMARY KEY, name, timestamp, value)")
        self._follower = Follower(
            context.config.cluster.connection,
            context.control.bounds,
            generation.partitions(generation.topics.listings),
            self._apply,
        )
        self._tasks = tasks
        self._task: asyncio.Task[None] | None = None
        self._loaded = False

    async def get(self, key: str) -> Published | None:
        if not self._loaded:
            self._task = self._task or self._tasks.create_task(self._follower.run())
            await self._follower.catch_up()
            self._loaded = True
        row = self._db.execute("SELECT value, timestamp FROM pages WHERE key = ?", [key]).fetchone()
        return Published(row[0], datetime.fromtimestamp(row[1] / 1000, UTC)) if row else None

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _apply(self, records: list[Record], positions: Offsets) -> None:
        for name, record in {record.key or b"": record for record in records}.items():
            key = keyword_key(name.decode(errors="replace"))
            if record.value is None:
                self._db.execute("DELETE FROM pages WHERE key = ? AND name = ?", (key, name))
            else:
                row = key, name, record.timestamp, record.value
                self._db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)", row)
