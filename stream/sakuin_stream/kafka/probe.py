"""Finding out at once why a broker cannot be used.

The client libraries answer every such failure, even a wrong password, by trying again until they
report a time-out. So each connection is preceded by one attempt that is allowed to fail.
"""

import socket
import ssl
from contextlib import closing
from typing import Any

from kafka.errors import IllegalSaslStateError, KafkaError, UnsupportedSaslMechanismError
from kafka.net.manager import KafkaConnectionManager
from kafka.net.selector import NetworkSelector
from kafka.protocol.metadata import MetadataRequest

from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import BrokerError

CONNECT_SECONDS = 5


def probe(connection: Connection) -> None:
    """Raise a `BrokerError` that names the cause, unless one of the servers answers."""
    for server in connection.servers:
        host, _, port = server.rpartition(":")
        address = (host.strip("[]"), int(port))
        problem = _transport_problem(connection, address) or _protocol_problem(connection, address)
        if problem is None:
            return
    raise BrokerError(f"Cannot use Kafka at {connection.broker}: {problem}")


def _transport_problem(connection: Connection, address: tuple[str, int]) -> str | None:
    context = connection.ssl_context()
    try:
        link = socket.create_connection(address, CONNECT_SECONDS)
    except OSError as error:
        return f"{error.strerror or error}. Check --broker, or start a local one: `sakuin kafka`."
    try:
        if context:
            link = context.wrap_socket(link, server_hostname=address[0])
    except ssl.SSLCertVerificationError as error:
        return (
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}). "
            "Name its authority in --tls-ca, and use the host name that it was issued for."
        )
    except OSError as error:
        return f"the TLS handshake failed ({error.strerror or error}). Does that port speak TLS?"
    finally:
        link.close()
    return None


def _protocol_problem(connection: Connection, address: tuple[str, int]) -> str | None:
    try:
        advertised = _advertised(connection, address)
    except UnsupportedSaslMechanismError:
        return f"that port does not offer {connection.sasl_mechanism}. Check --sasl-mechanism."
    except IllegalSaslStateError:
        return "that port takes no login. Check the port, or leave out the SASL options."
    except KafkaError:  # a broker hangs up on all of these, and the reason may not arrive
        tls = "a client certificate (--tls-cert)" if connection.encrypted else "--tls"
        if connection.sasl_mechanism:
            return (
                f"it refused the login of {connection.sasl_username!r}. Check the user, the "
                f"password and --sasl-mechanism, and whether that port needs {tls}."
            )
        return (
            f"it gave no answer. That port may need {tls} or a login (--sasl-mechanism), "
            "or belong to another program."
        )
    if not advertised or address in advertised:
        return None
    if all(_transport_problem(connection, other) for other in advertised):
        host, port = advertised[0]
        return (
            f"it sends clients on to {host}:{port}, which cannot be reached from here. "
            "Correct the broker's advertised.listeners."
        )
    return None


def _advertised(connection: Connection, address: tuple[str, int]) -> list[tuple[str, int]]:
    """Log in, and ask where the cluster's brokers are."""
    host = f"[{address[0]}]" if ":" in address[0] else address[0]
    options = connection.client_options() | {"bootstrap_servers": [f"{host}:{address[1]}"]}
    timeout_ms = 2000 * CONNECT_SECONDS
    with (
        closing(NetworkSelector()) as network,
        closing(
            KafkaConnectionManager(network, request_timeout_ms=timeout_ms, **options)
        ) as manager,
    ):

        async def ask() -> Any:
            node = manager.cluster.bootstrap_brokers()[0].node_id
            link = manager.get_connection(node, timeout_ms, refresh_metadata_on_err=False)
            await link
            return await link.send_request(MetadataRequest(topics=[]))

        return [(broker.host, broker.port) for broker in manager.run(ask).brokers]
