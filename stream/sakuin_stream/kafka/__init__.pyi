from .admin import ensure_topics
from .clients import admin_client, consumer_client, producer_client
from .cluster import Cluster
from .connection import Connection
from .errors import BrokerError, GapError, KafkaUnavailableError, TopicError
from .local import LocalKafka
from .local_settings import free_port
from .published import follow_listings, read_listings
from .reading import Record, TopicReader, read_to_end
from .replay import Replay
from .sending import Sent, send
from .topics import MAX_RECORD_BYTES, Topics, TopicSpec

__all__ = [
    "MAX_RECORD_BYTES",
    "BrokerError",
    "Cluster",
    "Connection",
    "GapError",
    "KafkaUnavailableError",
    "LocalKafka",
    "Record",
    "Replay",
    "Sent",
    "TopicError",
    "TopicReader",
    "TopicSpec",
    "Topics",
    "admin_client",
    "consumer_client",
    "ensure_topics",
    "follow_listings",
    "free_port",
    "producer_client",
    "read_listings",
    "read_to_end",
    "send",
]
