"""kafka-python's clients, set up to lose nothing, and with their failures put in plain words."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import AuthorizationError, KafkaError, SaslAuthenticationFailedError

from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError
from sakuin_stream.kafka.topics import MAX_RECORD_BYTES

CONNECT_SECONDS = 5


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
        "delivery_timeout_ms": 60_000,
        "metrics_enabled": False,
    }
    with explained(connection):
        producer = _connect(KafkaProducer, connection, options)
        try:
            yield producer
        finally:
            producer.close(timeout=CONNECT_SECONDS)


@contextmanager
def explained(connection: Connection) -> Iterator[None]:
    """Turn kafka-python's exceptions into a `BrokerError`."""
    try:
        yield
    except SaslAuthenticationFailedError as error:
        raise BrokerError(
            f"Kafka at {connection.broker} refused the login of {connection.sasl_username!r}. "
            "Check the password and --sasl-mechanism."
        ) from error
    except AuthorizationError as error:
        raise BrokerError(
            f"Kafka at {connection.broker} denied access: {error}. "
            "The user needs rights on every topic and group that starts with the --prefix."
        ) from error
    except KafkaError as error:
        raise BrokerError(f"Kafka at {connection.broker} failed: {error}") from error


def _connect(client: Any, connection: Connection, options: dict[str, Any] | None = None) -> Any:
    _probe(connection)
    return client(
        client_id="sakuin",
        bootstrap_timeout_ms=2000 * CONNECT_SECONDS,
        reconnect_backoff_max_ms=1000,
        **connection.client_options(),
        **(options or {}),
    )


def _probe(connection: Connection) -> None:
    """Fail at once, and with the cause, where kafka-python would retry and report a time-out."""
    context = connection.ssl_context()
    for server in connection.servers:
        host, _, port = server.rpartition(":")
        host = host.strip("[]")
        try:
            with socket.create_connection((host, int(port)), CONNECT_SECONDS) as link:
                if context:
                    context.wrap_socket(link, server_hostname=host).close()
            return
        except ssl.SSLCertVerificationError as error:
            problem = (
                f"its certificate is not trusted ({error.verify_message}). "
                "Name its authority in --tls-ca, and use the host name that it was issued for."
            )
        except ssl.SSLError as error:
            problem = f"the TLS handshake failed ({error.reason}). Does that port speak TLS?"
        except OSError as error:
            problem = (
                f"{error.strerror or error}. Check --broker, "
                "or start a local broker with `sakuin kafka`."
            )
    raise BrokerError(f"Cannot reach Kafka at {connection.broker}: {problem}")
