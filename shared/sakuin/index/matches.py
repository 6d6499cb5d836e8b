"""What a shard tells the listings. Each record is a state, so a repeat is harmless."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from sakuin.events import Article

# A page must fit in one Kafka record, and a hundred of the largest cards should too.
MAX_TITLE = 500
MAX_SOURCE = 200
MAX_URL = 4_000


@dataclass(frozen=True, slots=True)
class Card:
    """What a page needs to know of an article."""

    title: str
    url: str | None
    source: str | None
    published_at: datetime | None
    signature: bytes

    @classmethod
    def of(cls, article: Article, signature: bytes) -> Self:
        title, url, source = article.title, article.url, article.source
        return cls(
            title if len(title) <= MAX_TITLE else title[: MAX_TITLE - 1] + "…",
            url if url is None or len(url) <= MAX_URL else None,  # cut short, it leads elsewhere
            source and source[:MAX_SOURCE],
            article.published_at,
            signature,
        )


class Match(NamedTuple):
    """How an article stands with a keyword. With no card, the match is retracted.

    A score of 0 marks an article that does not match but is pinned.
    """

    key: str
    id: str
    score: float = 0.0
    mentioned: bool = False
    card: Card | None = None
