"""The records of the internal topics."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import orjson

from sakuin.clicks.feedback import Feedback, day_of
from sakuin.events import Article, to_json
from sakuin.index.database import from_micros, to_micros
from sakuin.index.matches import Card, Match
from sakuin.index.shard import ShardOutput
from sakuin.index.versions import Versioned
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.coordination.generation import Generation

# A key of the matches topic is an article's id, this byte (which UTF-8 never holds) and a
# keyword's key. With no keyword's key, the record holds the article's tags.
SEPARATOR = b"\xff"

_STAMP_BYTES = 60
_MATCH = struct.Struct("<d?H")  # score, mentioned, length of the signature
_FEEDBACK_PER_RECORD = 500


def version_message(generation: Generation, version: Versioned) -> Message:
    article = version.article
    key = article.id.encode()
    texts = article.id, article.title, article.body, article.source, article.url
    dates = to_micros(article.published_at), to_micros(article.updated_at)
    value = version.stamp + orjson.dumps((texts, dates, article.deleted))
    return Message(generation.versions, generation.shard_of(key), key, value)


def read_version(value: bytes) -> Versioned:
    (name, title, body, source, url), dates, deleted = orjson.loads(value[_STAMP_BYTES:])
    published_at, updated_at = map(from_micros, dates)
    article = Article(name, title, body, source, url, published_at, updated_at, deleted)
    return Versioned.from_stamp(article, value[:_STAMP_BYTES])


def match_messages(generation: Generation, output: ShardOutput) -> Iterator[Message]:
    topic, shard_of = generation.matches, generation.shard_of
    last, encoded = None, b""
    for key, article_id, score, mentioned, card in output.matches:
        value = None
        if card is not None:
            if card is not last:  # an article's matches come together, and share their card
                shown = card.title, card.url, card.source, to_micros(card.published_at)
                last, encoded = card, card.signature + orjson.dumps(shown)
            value = _MATCH.pack(score, mentioned, len(card.signature)) + encoded
        page = key.encode()
        yield Message(topic, shard_of(page), article_id.encode() + SEPARATOR + page, value)
    for article_id, tags in output.tags.items():
        name = article_id.encode()
        yield Message(topic, shard_of(name), name + SEPARATOR, to_json(tags) if tags else None)


def article_of(key: bytes | None) -> bytes:
    return (key or b"").partition(SEPARATOR)[0]


def read_matches(records: Iterable[Record]) -> tuple[list[Match], dict[bytes, bytes | None]]:
    """The matches, and each article's tags as they are to be published."""
    matches, tags = [], {}
    last, card = b"", None
    for record in records:
        article_id, _, key = (record.key or b"").partition(SEPARATOR)
        if not key:
            tags[article_id] = record.value
        elif record.value is None:
            matches.append(Match(key.decode(), article_id.decode()))
        else:
            score, mentioned, split = _MATCH.unpack_from(record.value)
            if (encoded := record.value[_MATCH.size :]) != last:
                title, url, source, micros = orjson.loads(encoded[split:])
                last, card = encoded, Card(title, url, source, from_micros(micros), encoded[:split])
            matches.append(Match(key.decode(), article_id.decode(), score, mentioned, card))
    return matches, tags


def feedback_messages(generation: Generation, states: Iterable[Feedback]) -> Iterator[Message]:
    """Dated feedback goes many to a record, since it expires by age and not by key."""
    tomorrow = day_of(datetime.now(UTC)) + 1
    dated: defaultdict[int, list[Sequence[object]]] = defaultdict(list)
    for state in states:
        partition = generation.shard_of(state.key.encode())
        if state.seen_day <= tomorrow:
            dated[partition].append(tuple(state))
        else:
            value = orjson.dumps([tuple(state)])
            yield Message(generation.lasting_feedback, partition, value, value)
    for partition, rows in dated.items():
        for start in range(0, len(rows), _FEEDBACK_PER_RECORD):
            value = orjson.dumps(rows[start : start + _FEEDBACK_PER_RECORD])
            yield Message(generation.feedback, partition, b"", value)


def read_feedback(records: Iterable[Record]) -> list[Feedback]:
    return [Feedback(*row) for record in records for row in orjson.loads(record.value or b"[]")]
