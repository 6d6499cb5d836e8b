"""The listing stage's work on the engine: internal records in, public records out."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import partial

from aiokafka import TopicPartition

from sakuin.index.catalog import Catalog
from sakuin.index.listings import Listings
from sakuin.text import keyword_key
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.lanes.outlet import Name
from sakuin_stream.worker.stages import wire
from sakuin_stream.worker.stages.ledger import Ledger


def public_partitions(generation: Generation, number: int) -> tuple[TopicPartition, TopicPartition]:
    """Where a listing lane's pages go, and where its tags go."""
    topics = generation.topics
    tags = TopicPartition(topics.tags, number % generation.counts[topics.tags])
    return TopicPartition(topics.listings, number), tags


def _is_of(generation: Generation, number: int, key: str) -> bool:
    return generation.shard_of(key.encode()) == number


class Press:
    """The pages and tags of one partition. It gives out only those that differ from the last."""

    def __init__(
        self, context: Context, number: int, db: sqlite3.Connection, catalog: Catalog
    ) -> None:
        self._generation, self._number, self._now = context.generation, number, context.config.now
        self._pages, self._tags = public_partitions(context.generation, number)
        self._ledger = Ledger(db)
        # A method here would make a cycle, and keep the pages in memory after the lane has closed.
        self._owns = partial(_is_of, context.generation, number)
        self.listings = Listings(context.model.id, db, context.config.settings, catalog, self._owns)
        self._unswept: Catalog | None = catalog

    @property
    def dirty(self) -> bool:
        """Whether `draw` has work to do, whatever the clock says."""
        return self.listings.dirty or self._unswept is not None

    def set_catalog(self, catalog: Catalog) -> None:
        self.listings.set_catalog(catalog)
        self._unswept = catalog

    def apply(self, records: Sequence[Record]) -> list[Message]:
        """Take in records of one topic, and return the tags that they change."""
        if records[0].topic != self._generation.matches:
            self.listings.apply_feedback(wire.read_feedback(records))
            return []
        matches, tags = wire.read_matches(records)
        self.listings.apply(matches)
        news = (row for row in tags.items() if self._ledger.note_tags(*row))
        return [Message.to(self._tags, *row) for row in news]

    def draw(self, limit: int) -> list[Message]:
        """Draw up to `limit` pages, and return those that have changed."""
        pages: dict[bytes, bytes | None] = dict.fromkeys(self._sweep())
        rendered = self.listings.render(self._now(), limit).values()
        pages |= {page.keyword.encode(): page.json for page in rendered if page}
        news = (page for page in pages.items() if self._ledger.note_page(*page))
        return [Message.to(self._pages, *page) for page in news]

    def restate(self, names: list[Name]) -> dict[Name, bytes | None]:
        values: dict[Name, bytes | None] = {}
        for topic, name in names:
            if topic == self._tags.topic:
                values[topic, name] = self._ledger.tags(name)
                continue
            key = keyword_key(name.decode(errors="replace"))
            page = self.listings.page(key, self._now()) if self._owns(key) else None
            if page and page.keyword.encode() == name:
                values[topic, name] = page.json
            self._ledger.note_page(name, values.get((topic, name)))
        return values

    def forget_published(self) -> Iterator[Message]:
        """Make every page news again, and return a record for each article that has tags."""
        self._ledger.forget_pages()
        self.listings.redraw_all()
        return (Message.to(self._tags, each, None) for each in self._ledger.tagged_ids())

    def is_mine(self, record: Record) -> bool:
        """Of a record in the public partitions. Lanes may share a partition of the tags."""
        if record.key is None:
            return False
        is_page = record.topic == self._pages.topic
        return is_page or self._generation.shard_of(record.key) == self._number

    def _sweep(self) -> list[bytes]:
        """The published keywords that have been removed, or are now spelled another way."""
        catalog, self._unswept = self._unswept, None
        if catalog is None:
            return []
        live = {each.keyword.encode() for each in catalog.keywords.values()}
        return [name for name in self._ledger.keywords() if name not in live]
