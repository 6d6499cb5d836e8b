"""What a record's place in its topic means. Workers and replays must agree on it."""

from collections.abc import Iterable
from itertools import accumulate, groupby

from sakuin.events import Article
from sakuin.index.versions import Arrival, Versioned
from sakuin_stream.kafka.reading import Record


def versioned(article: Article, record: Record) -> Versioned:
    return Versioned.of(article, Arrival(record.timestamp, record.partition, record.offset))


def in_topic_order[T](read: Iterable[tuple[T, Record]]) -> list[T]:
    """By offset within a partition, and by timestamp between partitions."""
    pairs = sorted(read, key=lambda pair: (pair[1].partition, pair[1].offset))
    times = [
        time
        for _, part in groupby(pairs, lambda pair: pair[1].partition)
        for time in accumulate((record.timestamp for _, record in part), max)
    ]
    return [pairs[row][0] for row in sorted(range(len(pairs)), key=times.__getitem__)]
