"""Every worker's own copy of the keywords and edits topics."""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

from sakuin.events import Edit, Keyword, parse_message
from sakuin.index.catalog import Catalog
from sakuin.model import Model
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.ordering import in_topic_order
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.coordination.control import Control
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.engine import Engine
from sakuin_stream.worker.transport.tail import Follower, Offsets


class Edition(NamedTuple):
    catalog: Catalog
    position: int
    """The sum of the offsets read, which only grows."""


class CatalogFeed:
    def __init__(
        self,
        config: WorkerConfig,
        control: Control,
        generation: Generation,
        model: Model,
        engine: Engine,
        on_change: Callable[[], None],
    ) -> None:
        self._topics, self._reading = generation.topics, config.reading
        self._engine, self._on_change = engine, on_change
        partitions = generation.partitions(*generation.catalog_topics)
        self.follower = Follower(config.cluster.connection, control.bounds, partitions, self._apply)
        # Several partitions of one topic arrive in any order, so then each change starts over.
        self._starts_over = len(partitions) > len(generation.catalog_topics)
        self._base = Catalog.of(model.keywords)
        self._read: dict[type[Any], list[tuple[Any, Record]]] = {Keyword: [], Edit: []}
        self.current = Edition(self._base, 0)

    async def _apply(self, records: list[Record], positions: Offsets) -> None:
        catalog = await self._engine.run(self._merge, records)
        self.current = Edition(catalog, sum(positions.values()))
        self._on_change()

    def _merge(self, records: list[Record]) -> Catalog:
        catalog = self._base
        if not self._starts_over:
            catalog, self._read = self.current.catalog, {Keyword: [], Edit: []}
        for record in records:
            kind: type[Any] = Keyword if record.topic == self._topics.keywords else Edit
            with contextlib.suppress(Exception):  # the partition's intake lane rejects it, once
                change = parse_message(kind, record.key, record.value, self._reading)
                self._read[kind].append((change, record))
        if keywords := in_topic_order(self._read[Keyword]):
            catalog = catalog.with_keywords(keywords)
        if edits := in_topic_order(self._read[Edit]):
            catalog = catalog.with_edits(edits)
        return catalog
