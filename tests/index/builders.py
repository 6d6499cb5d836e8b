from datetime import UTC, datetime, timedelta

from sakuin.events import Article
from sakuin.index.duplicates import signatures
from sakuin.index.matches import Card
from sakuin.text.documents import Passages, clean

DAY = timedelta(days=1)
NOW = datetime(2025, 10, 1, 12, tzinfo=UTC)  # the sample ends that morning


def card(title, body="", **fields):
    signature = signatures(Passages.of([clean(title), clean(body)]))[0]
    return Card.of(Article("", title, body, **fields), signature)


def ids(listing):
    return [item.id for item in listing.items]
