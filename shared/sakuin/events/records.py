"""The records that Sakuin reads and writes, the same in topics and in files.

Every time is timezone-aware, and in UTC once it has been read.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

LISTING_SCHEMA = 1

Reason = Literal["mention", "similar", "pin"]


@dataclass(frozen=True, slots=True)
class Article:
    """One version of an article, or its removal."""

    id: str
    title: str = ""
    body: str = ""
    """Plain text or HTML."""
    source: str | None = None
    url: str | None = None
    published_at: datetime | None = None
    updated_at: datetime | None = None
    """Of several versions of an id, the newest wins."""
    deleted: bool = False


@dataclass(frozen=True, slots=True)
class Click:
    """A reader opened or saw an article. `keyword` is set when it happened on a listing."""

    user_id: str
    item_id: str
    """The article's id."""
    ts: datetime | None = None
    type: Literal["click", "impression"] = "click"
    keyword: str | None = None
    position: int | None = None
    """Its place in that listing, from 1."""


@dataclass(frozen=True, slots=True)
class Keyword:
    """A subject that gets a listing, or its removal. `by` and `at` mark an editor's ruling."""

    keyword: str
    type: str | None = None
    synonyms: tuple[str, ...] = ()
    deleted: bool = False
    by: str | None = None
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """An editor's ruling on one article, for one listing or (with no keyword) for all."""

    id: str
    """The article's id."""
    action: Literal["pin", "block", "clear"]
    keyword: str | None = None
    until: datetime | None = None
    """When the pin or block lapses."""
    by: str | None = None
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """An article's place in a listing. `score` is relevance, from 0 to 1."""

    id: str
    score: float
    reason: Reason
    title: str
    url: str | None
    source: str | None
    published_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """The articles for one keyword, in page order."""

    schema: int = LISTING_SCHEMA
    """The version of this record's format."""
    keyword: str
    model: str
    """The id of the model that scored the items."""
    items: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Tag:
    """A keyword that an article mentions, scored by how well it stands for the article."""

    keyword: str
    type: str | None
    score: float


@dataclass(frozen=True, slots=True)
class ArticleTags:
    """An article's tags, best first."""

    id: str
    tags: tuple[Tag, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A free keyphrase of an article, which need not be a keyword."""

    text: str
    score: float


@dataclass(frozen=True, slots=True)
class ArticlePhrases(ArticleTags):
    """An article's tags and its free keyphrases, both best first."""

    phrases: tuple[Phrase, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reject:
    """A topic's record that could not be used: where it was, why, and its original bytes."""

    topic: str
    partition: int
    offset: int
    reason: str
    at: datetime
    preview: str
    """The start of the value, as text."""
    key_base64: str | None
    value_base64: str | None
    truncated: bool
    """Whether the key or the value was too long to keep whole."""
