"""kafka-python's clients, set up to lose nothing, and with their failures put in plain words."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import AuthorizationError, KafkaError, KafkaTimeoutError

from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError
from sakuin_stream.kafka.probe import CONNECT_SECONDS, probe
from sakuin_stream.kafka.topics import MAX_RECORD_BYTES

CONFIRM_SECONDS = 60  # for flush(): with no broker, the producer's own time-outs never fire


@contextmanager
def admin_client(connection: Connection) -> Iterator[KafkaAdminClient]:
    with explained(connection), closing(_connect(KafkaAdminClient, connection)) as admin:
        yield admin


@contextmanager
def consumer_client(connection: Connection) -> Iterator[KafkaConsumer]:
    """A consumer in no group, so it disturbs nobody, that sees committed records only."""
    options = {
        "enable_auto_commit": False,
        "auto_offset_reset": "none",
        "isolation_level": "read_committed",
        "allow_auto_create_topics": False,
        "max_poll_records": 2000,
        "fetch_max_bytes": MAX_RECORD_BYTES,
        "fetch_max_wait_ms": 200,
        "metrics_enabled": False,
    }
    with explained(connection), closing(_connect(KafkaConsumer, connection, options)) as consumer:
        yield consumer


@contextmanager
def producer_client(connection: Connection) -> Iterator[KafkaProducer]:
    """An idempotent producer: its retries neither repeat nor reorder records."""
    options = {
        "enable_idempotence": True,
        "acks": "all",
        "allow_auto_create_topics": False,
        "linger_ms": 20,
        "batch_size": 512 << 10,
        "max_request_size": MAX_RECORD_BYTES,
        "metrics_enabled": False,
    }
    with explained(connection):
        producer = _connect(KafkaProducer, connection, options)
        try:
            yield producer
            producer.flush(CONFIRM_SECONDS)
        finally:
            # Left to itself, close() raises while any record is waiting for an absent broker,
            # and leaves the producer running.
            producer._sender.force_close()
            producer.close(timeout=CONNECT_SECONDS)


@contextmanager
def explained(connection: Connection) -> Iterator[None]:
    """Turn kafka-python's exceptions into a `BrokerError`."""
    try:
        yield
    except AuthorizationError as error:
        raise BrokerError(
            f"Kafka at {connection.broker} denied access: {error}. "
            "The user needs rights on every topic and group that starts with the --prefix."
        ) from error
    except KafkaTimeoutError as error:
        raise BrokerError(
            f"Kafka at {connection.broker} has stopped answering ({error}). "
            "It is safe to run the command again."
        ) from error
    except KafkaError as error:
        raise BrokerError(f"Kafka at {connection.broker} failed: {error}") from error


def _connect(client: Any, connection: Connection, options: dict[str, Any] | None = None) -> Any:
    probe(connection)
    return client(
        client_id="sakuin",
        reconnect_backoff_max_ms=1000,
        **connection.client_options(),
        **(options or {}),
    )
