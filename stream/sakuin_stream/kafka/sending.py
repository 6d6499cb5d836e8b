"""Writing records to the input topics."""

import time
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from aiokafka.partitioner import DefaultPartitioner

from sakuin.events import Article, Click, Edit, Keyword, message_key, to_json
from sakuin.events.parse import Input
from sakuin.files import Report
from sakuin.text import keyword_key
from sakuin_stream.kafka.admin import topic_setting
from sakuin_stream.kafka.clients import admin_client
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.delivery import delivery
from sakuin_stream.kafka.replay import Replay
from sakuin_stream.kafka.topics import MAX_RECORD_BYTES
from sakuin_stream.kafka.writer import Message

RECORD_OVERHEAD = 200  # bytes of Kafka's framing, generously
CHUNK_BYTES, CHUNK_SECONDS = 4 << 20, 0.25


@dataclass(slots=True)
class Sent:
    """What became of the records given to `send`."""

    counts: dict[str, int] = field(default_factory=dict)
    """Records that Kafka confirmed, by topic."""
    outdated: list[Keyword | Edit] = field(default_factory=list)
    """Held back, because an editor has changed the same thing since."""
    too_large: list[str] = field(default_factory=list)
    """A message for each record that its topic would not take."""


def send(
    cluster: Cluster,
    *,
    articles: Iterable[Article] = (),
    clicks: Iterable[Click] = (),
    keywords: Iterable[Keyword] = (),
    edits: Iterable[Edit] = (),
    overwrite: bool = False,
) -> Sent:
    """Create any missing topics, and return once Kafka has confirmed every record.

    A keyword or edit in the topic that has an `at`, as all from the console do, is replaced only
    by one whose `at` is no earlier, unless `overwrite` is set.
    """
    topics, sent = cluster.topics, Sent()
    partitions = cluster.ensure()
    keywords, edits = list(keywords), list(edits)
    if not overwrite:
        current = Replay(cluster, track=lambda *_: Report(on_refusal=lambda _: None))
        keywords = keywords and _still_new(keywords, current.keywords(), sent)
        edits = edits and _still_new(edits, current.edits(), sent)
    # Keywords and edits go first, so that workers need not score the articles twice.
    streams: dict[str, Iterable[Input]] = {
        topics.keywords: keywords,
        topics.edits: edits,
        topics.articles: articles,
        topics.clicks: clicks,
    }
    with admin_client(cluster.connection) as admin:
        limits = topic_setting(admin, "max.message.bytes", streams)
    with delivery(cluster.connection) as deliver:
        for topic, records in streams.items():
            limit = min(int(limits.get(topic, MAX_RECORD_BYTES)), MAX_RECORD_BYTES)
            for chunk in _chunks(topic, partitions[topic], records, limit, sent.too_large):
                deliver(chunk)
                sent.counts[topic] = sent.counts.get(topic, 0) + len(chunk)
    return sent


def _still_new[Ruling: (Keyword, Edit)](
    records: list[Ruling], current: list[Ruling], sent: Sent
) -> list[Ruling]:
    changed_at = {_subject(record): record.at for record in current}
    new = []
    for record in records:
        at = changed_at.get(_subject(record))
        if at is None or (record.at is not None and record.at >= at):
            new.append(record)
        else:
            sent.outdated.append(record)
    return new


def _subject(record: Keyword | Edit) -> Hashable:
    page = None if record.keyword is None else keyword_key(record.keyword)
    return (page, record.id) if isinstance(record, Edit) else page


def _chunks(
    topic: str,
    partitions: int,
    records: Iterable[Input],
    limit: int,
    too_large: list[str],
) -> Iterator[list[Message]]:
    """An id's versions share a partition: the one that Kafka's own producers would choose."""
    numbers, partitioner = list(range(partitions)), DefaultPartitioner()
    partition_of = lru_cache(maxsize=1 << 16)(lambda key: partitioner(key, numbers, numbers))
    chunk: list[Message] = []
    room, due = CHUNK_BYTES, time.monotonic() + CHUNK_SECONDS
    for record in records:
        key, value = message_key(record), to_json(record)
        size = len(key) + len(value) + RECORD_OVERHEAD
        if size > limit:
            too_large.append(
                f"{key.decode()!r} was not sent: it has {size:,} bytes, and max.message.bytes of "
                f"{topic} allows {limit:,}."
            )
            continue
        chunk.append(Message(topic, partition_of(key), key, value))
        room -= size
        if room < 0 or time.monotonic() > due:
            yield chunk
            chunk, room, due = [], CHUNK_BYTES, time.monotonic() + CHUNK_SECONDS
    if chunk:
        yield chunk
