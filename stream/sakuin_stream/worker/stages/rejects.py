"""The records of the rejects topic."""

import base64
from datetime import UTC, datetime

from sakuin.events import Reject, to_json
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.coordination.generation import Generation

# In base64 this fits Kafka's default record size.
REJECT_BYTES = 600_000
_PREVIEW_BYTES = 1_000


def reject_message(generation: Generation, record: Record, reason: str) -> Message:
    key, value = record.key, record.value
    reject = Reject(
        topic=record.topic,
        partition=record.partition,
        offset=record.offset,
        reason=reason[:_PREVIEW_BYTES].encode(errors="replace").decode(),
        at=datetime.now(UTC),
        preview=(value or b"")[:_PREVIEW_BYTES].decode(errors="replace"),
        key_base64=_base64(key, REJECT_BYTES // 10),
        value_base64=_base64(value, REJECT_BYTES),
        truncated=len(value or b"") > REJECT_BYTES or len(key or b"") > REJECT_BYTES // 10,
    )
    origin = f"{record.topic}/{record.partition}/{record.offset}".encode()
    return Message(generation.topics.rejects, 0, origin, to_json(reject))


def _base64(data: bytes | None, limit: int) -> str | None:
    return None if data is None else base64.b64encode(data[:limit]).decode()
