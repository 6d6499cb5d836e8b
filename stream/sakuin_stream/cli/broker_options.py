"""The options of every command that talks to Kafka, declared once.

A decorated command has a parameter `cluster`, which the command line sees as these options.
"""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from sakuin.errors import ConfigError
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.connection import DEFAULT_BROKER, Connection, SaslMechanism
from sakuin_stream.kafka.topics import DEFAULT_PARTITIONS, DEFAULT_PREFIX, Topics

__all__ = ["Cluster", "reads_broker", "with_broker"]

Command = Callable[..., None]


def _option(help: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(help=help, metavar=metavar, **settings)


def _cluster(
    *,
    broker: Annotated[
        str | None, _option("Kafka's address, or several with commas between.", "HOST:PORT")
    ] = DEFAULT_BROKER,
    prefix: Annotated[str, _option("What the topics' names start with.", "NAME")] = DEFAULT_PREFIX,
    partitions: Annotated[
        int, _option("Partitions of new topics: the most workers that can share them.", "N", min=1)
    ] = DEFAULT_PARTITIONS,
    replication: Annotated[
        int | None,
        _option("Copies of new topics.", "N", min=1, show_default="3, or all of fewer brokers"),
    ] = None,
    tls: Annotated[bool, _option("Encrypt, and verify the broker's certificate.")] = False,
    tls_ca: Annotated[
        Path | None, _option("Trust this PEM authority instead of the system's.", "FILE")
    ] = None,
    tls_cert: Annotated[Path | None, _option("A PEM client certificate.", "FILE")] = None,
    tls_key: Annotated[Path | None, _option("The client certificate's key.", "FILE")] = None,
    sasl_mechanism: Annotated[
        SaslMechanism | None,
        _option("PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.", "NAME", case_sensitive=False),
    ] = None,
    sasl_username: Annotated[str | None, _option("Whom to log in as.", "NAME")] = None,
    sasl_password_file: Annotated[
        Path | None, _option("Holds the password. Or set SAKUIN_SASL_PASSWORD.", "FILE")
    ] = None,
) -> Cluster | None:
    if broker is None:
        return None
    # No option takes a password itself: any user of a machine can read its command lines.
    connection = Connection(
        broker,
        tls=tls,
        tls_ca=tls_ca,
        tls_cert=tls_cert,
        tls_key=tls_key,
        tls_key_password=os.environ.get("SAKUIN_TLS_KEY_PASSWORD"),
        sasl_mechanism=sasl_mechanism,
        sasl_username=sasl_username,
        sasl_password=_password(sasl_password_file),
    )
    return Cluster(connection, Topics(prefix), partitions, replication)


def _password(file: Path | None) -> str | None:
    if file is None:
        return os.environ.get("SAKUIN_SASL_PASSWORD")
    try:
        return file.read_text(encoding="utf-8-sig").rstrip("\n")
    except OSError as error:
        raise ConfigError(f"Cannot read --sasl-password-file {file}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise ConfigError(f"--sasl-password-file {file} must be saved as UTF-8.") from None


def with_broker(command: Command) -> Command:
    """For a command that may create topics.

    If its parameter is `cluster: Cluster | None`, it gets None unless a broker is named.
    """
    return _expand(command, leave_out=set())


def reads_broker(command: Command) -> Command:
    """As `with_broker`, without the options for new topics."""
    return _expand(command, leave_out={"partitions", "replication"})


def _expand(command: Command, leave_out: set[str]) -> Command:
    own = dict(inspect.signature(command, eval_str=True).parameters)
    shared = inspect.signature(_cluster).parameters
    added = {name: parameter for name, parameter in shared.items() if name not in leave_out}
    if type(None) in get_args(own.pop("cluster").annotation):
        added["broker"] = added["broker"].replace(default=None)

    @functools.wraps(command)
    def expanded(**arguments: Any) -> None:
        cluster = _cluster(**{name: arguments.pop(name) for name in added})
        command(cluster=cluster, **arguments)

    parameters = {name: each.replace(kind=each.KEYWORD_ONLY) for name, each in own.items()} | added
    expanded.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    expanded.__annotations__ = {name: entry.annotation for name, entry in parameters.items()}
    return expanded
