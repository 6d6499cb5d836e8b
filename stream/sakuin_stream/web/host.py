"""What the API and the console need from the worker that serves them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from sakuin.events import Edit, Keyword
from sakuin.index.catalog import Catalog
from sakuin.index.listings import Listings
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.model import Model


@dataclass(frozen=True, slots=True)
class Holdings:
    """This worker's part of the index. Touch it only on the engine's thread."""

    shards: Mapping[int, ArticleShard]
    listings_for: Callable[[str], Listings | None]


@dataclass(frozen=True, slots=True)
class Published:
    """A keyword's latest record in the listings topic."""

    value: bytes
    at: datetime


@dataclass(frozen=True, slots=True)
class Sample:
    at: datetime
    lag: int
    articles_per_second: float


@dataclass(frozen=True, slots=True)
class Refused:
    at: datetime
    topic: str
    partition: int
    offset: int
    cause: str
    excerpt: str


class Host(Protocol):
    @property
    def model(self) -> Model: ...

    @property
    def settings(self) -> ListingSettings: ...

    @property
    def catalog(self) -> Catalog: ...

    @property
    def token(self) -> str: ...

    @property
    def peer_key(self) -> str:
        """What another worker shows when it calls this one."""

    @property
    def on_loopback(self) -> bool: ...

    @property
    def shard_count(self) -> int:
        """Over all workers."""

    @property
    def url(self) -> str:
        """Where the other workers reach this one."""

    def now(self) -> datetime:
        """The time that pages are drawn for."""

    def peers(self) -> Mapping[str, str]:
        """The other workers' keys, by URL."""

    async def query[T](self, function: Callable[[Holdings], T]) -> T:
        """Run a function on the engine's thread, ahead of any indexing."""

    async def published(self, key: str) -> Published | None:
        """Whichever worker published it."""

    async def refresh_catalog(self) -> Catalog:
        """The catalog with every change that Kafka has acknowledged."""

    async def produce(self, record: Keyword | Edit) -> None:
        """Returns once the record has come back from its topic into `catalog`."""

    def samples(self) -> Sequence[Sample]:
        """This worker's recent history, oldest first."""

    async def rejects(self) -> Sequence[Refused]:
        """The latest in the rejects topic, newest first."""
