"""The listings topic, as a reader of it sees it."""

from collections.abc import Iterable, Iterator

from sakuin_stream.kafka.clients import consumer_client
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.reading import Record, TopicReader, read_to_end


def read_listings(cluster: Cluster) -> dict[str, bytes]:
    """Each keyword's current listing as JSON, sorted by keyword."""
    return _current(read_to_end(cluster.connection, cluster.topics.listings))


def follow_listings(cluster: Cluster) -> Iterator[tuple[str, bytes | None]]:
    """The current listings, then each change as it comes. None is a keyword's removal."""
    with consumer_client(cluster.connection) as consumer:
        reader = TopicReader(consumer, cluster.topics.listings)
        yield from _current(reader.to_end()).items()
        while True:
            yield from ((_keyword(record), record.value) for record in reader.poll())


def _current(records: Iterable[Record]) -> dict[str, bytes]:
    latest = {_keyword(record): record.value for record in records}
    return {keyword: value for keyword, value in sorted(latest.items()) if value is not None}


def _keyword(record: Record) -> str:
    return (record.key or b"").decode(errors="replace")
