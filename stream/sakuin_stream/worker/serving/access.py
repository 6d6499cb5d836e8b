"""What the API and the console may ask of the worker that serves them."""

import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import orjson

from sakuin.events import Edit, Keyword, message_key, to_json
from sakuin.index.catalog import Catalog
from sakuin_stream.kafka.writer import Message
from sakuin_stream.web.host import Holdings, Published, Refused, Sample
from sakuin_stream.worker.serving.published import PublishedPages
from sakuin_stream.worker.stages.index import IndexLane
from sakuin_stream.worker.stages.listing import ListingLane
from sakuin_stream.worker.transport.tail import open_tail
from sakuin_stream.worker.worker import Worker

RECENT_REJECTS = 100


def stored_token(path: Path) -> str:
    """The token in a file that only its owner can read. It is made at the first start."""
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.seek(0)
        token = file.read().strip().decode(errors="replace")
        if len(token) < 16 or not (token.isascii() and token.isprintable()):
            token = secrets.token_urlsafe()
            file.truncate(0)
            file.write(f"{token}\n".encode())
    return token


class Access:
    """Implements `sakuin_stream.web.host.Host`."""

    def __init__(
        self, worker: Worker, pages: PublishedPages, *, token: str, on_loopback: bool
    ) -> None:
        self._worker, self._pages = worker, pages
        self._context = context = worker.context
        self.model, self.settings = context.model, context.config.settings
        self.now = context.config.now
        self.token, self.on_loopback = token, on_loopback
        self.shard_count = context.generation.shards
        self.url, self.peer_key = worker.url or "", worker.peer_key

    @property
    def catalog(self) -> Catalog:
        return self._context.catalog.current.catalog

    def peers(self) -> Mapping[str, str]:
        """The URL of each other live worker of this generation, and the key that it accepts."""
        live = self._context.control.live(self._context.generation.run)
        return {beat.url: beat.peer_key for beat in live if beat.url and beat.url != self.url}

    async def query[T](self, function: Callable[[Holdings], T]) -> T:
        lanes, shard_of = self._worker.lanes, self._context.generation.shard_of

        def answer() -> T:
            shards = {each.number: each.shard for each in lanes.open(IndexLane) if each.ready}
            pages = {
                each.number: each.press.listings for each in lanes.open(ListingLane) if each.ready
            }
            return function(Holdings(shards, lambda key: pages.get(shard_of(key.encode()))))

        return await self._context.engine.query(answer)

    async def published(self, key: str) -> Published | None:
        return await self._pages.get(key)

    async def produce(self, record: Keyword | Edit) -> None:
        topics = self._context.generation.topics
        topic = topics.keywords if isinstance(record, Keyword) else topics.edits
        message = Message(topic, 0, message_key(record), to_json(record))
        await self._context.control.writer.send([message])
        await self.refresh_catalog()

    async def refresh_catalog(self) -> Catalog:
        await self._context.catalog.follower.catch_up()
        return self.catalog

    def samples(self) -> Sequence[Sample]:
        return [
            Sample(
                datetime.fromtimestamp(now.at, UTC),
                now.lag,
                (now.articles - before.articles) / max(now.at - before.at, 0.001),
            )
            for before, now in pairwise(self._context.metrics.history)
        ]

    async def rejects(self) -> Sequence[Refused]:
        """Newest first, and each only once."""
        context, generation = self._context, self._context.generation
        partitions = generation.partitions(generation.topics.rejects)[:1]
        firsts = await context.control.bounds.starts(partitions)
        ends = await context.control.bounds.ends(partitions)
        starts = {part: max(firsts[part], ends[part] - RECENT_REJECTS) for part in partitions}
        async with open_tail(context.config.cluster.connection, starts) as tail:
            found = {r.key: _refused(r.value or b"") async for rs in tail.until(ends) for r in rs}
        return list(reversed(found.values()))


def _refused(value: bytes) -> Refused:
    reject = orjson.loads(value)
    fields = (reject[name] for name in ("topic", "partition", "offset", "reason", "preview"))
    return Refused(datetime.fromisoformat(reject["at"]), *fields)
