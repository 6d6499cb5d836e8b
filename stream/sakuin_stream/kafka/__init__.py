"""Kafka outside the worker: a local broker, connections, topics, sending and replay."""

from sakuin_stream.kafka.admin import ensure_topics
from sakuin_stream.kafka.clients import admin_client, consumer_client, producer_client
from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError, GapError, KafkaUnavailableError, TopicError
from sakuin_stream.kafka.local import LocalKafka, free_port
from sakuin_stream.kafka.reading import Record, TopicReader, read_to_end
from sakuin_stream.kafka.topics import MAX_RECORD_BYTES, Topics, TopicSpec

__all__ = [
    "MAX_RECORD_BYTES",
    "BrokerError",
    "Connection",
    "GapError",
    "KafkaUnavailableError",
    "LocalKafka",
    "Record",
    "TopicError",
    "TopicReader",
    "TopicSpec",
    "Topics",
    "admin_client",
    "consumer_client",
    "ensure_topics",
    "free_port",
    "producer_client",
    "read_to_end",
]
