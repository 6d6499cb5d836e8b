"""Every worker's own copy of the keywords and edits topics."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sakuin.events import Edit, Keyword, ReadOptions, parse_message
from sakuin.index.catalog import Catalog
from sakuin_stream.kafka import Record
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.engine import Engine
from sakuin_stream.worker.transport.tail import Offsets


class Edition(NamedTuple):
    catalog: Catalog
    position: int
    """The sum of the offsets read, which only grows."""


class CatalogFeed:
    def __init__(
        self,
        generation: Generation,
        keywords: Iterable[Keyword],
        reading: ReadOptions,
        engine: Engine,
        on_change: Callable[[], None],
    ) -> None:
        self._generation, self._reading, self._engine = generation, reading, engine
        self._on_change = on_change
        self._base = Catalog.of(keywords)
        self._history: dict[tuple[int, int, str, int], Keyword | Edit] = {}
        self._clocks: dict[tuple[str, int], int] = {}
        self.current = Edition(self._base, 0)

    async def apply(self, records: list[Record], positions: Offsets) -> None:
        catalog = await self._engine.run(self._merge, records)
        self.current = Edition(catalog, sum(positions.values()))
        self._on_change()

    def _merge(self, records: list[Record]) -> Catalog:
        generation, catalog = self._generation, self.current.catalog
        changes: dict[tuple[int, int, str, int], Keyword | Edit] = {}
        for record in records:
            kind: type[Any] = Keyword if record.topic == generation.topics.keywords else Edit
            place = record.topic, record.partition
            clock = self._clocks[place] = max(self._clocks.get(place, 0), record.timestamp)
            with contextlib.suppress(Exception):  # the partition's intake lane rejects it, once
                change = parse_message(kind, record.key, record.value, self._reading)
                changes[clock, record.partition, record.topic, record.offset] = change
        if len(generation.partitions(*generation.catalog_topics)) > 2:
            # Partitions arrive in any order, so start over and put them in order of time.
            self._history |= changes
            catalog, changes = self._base, self._history
        ordered = [changes[order] for order in sorted(changes)]
        if keywords := [each for each in ordered if isinstance(each, Keyword)]:
            catalog = catalog.with_keywords(keywords)
        if edits := [each for each in ordered if isinstance(each, Edit)]:
            catalog = catalog.with_edits(edits)
        return catalog
