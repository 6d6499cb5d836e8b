"""The options of every command that talks to Kafka."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from sakuin.errors import ConfigError
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.connection import DEFAULT_BROKER, Connection, SaslMechanism
from sakuin_stream.kafka.topics import DEFAULT_PARTITIONS, DEFAULT_PREFIX, Topics


def _option(help: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(help=help, metavar=metavar, **settings)


_ADDRESS = _option("Kafka's address, or several with commas between.", "HOST:PORT")


@dataclass(frozen=True)
class OptionalBroker:
    """For a command that can read files instead."""

    broker: Annotated[str | None, _ADDRESS] = None
    prefix: Annotated[str, _option("What the topics' names start with.", "NAME")] = DEFAULT_PREFIX
    tls: Annotated[bool, _option("Encrypt, and verify the broker's certificate.")] = False
    tls_ca: Annotated[
        Path | None, _option("Trust this PEM authority instead of the system's.", "FILE")
    ] = None
    tls_cert: Annotated[Path | None, _option("A PEM client certificate.", "FILE")] = None
    tls_key: Annotated[Path | None, _option("The client certificate's key.", "FILE")] = None
    sasl_mechanism: Annotated[
        SaslMechanism | None,
        _option("PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.", "NAME", case_sensitive=False),
    ] = None
    sasl_username: Annotated[str | None, _option("Whom to log in as.", "NAME")] = None
    sasl_password_file: Annotated[
        Path | None, _option("Holds the password. Or set SAKUIN_SASL_PASSWORD.", "FILE")
    ] = None

    def cluster(self) -> Cluster | None:
        return None if self.broker is None else self._cluster_at(self.broker)

    def _cluster_at(self, address: str) -> Cluster:
        # No option takes a password itself: any user of a machine can read its command lines.
        connection = Connection(
            address,
            tls=self.tls,
            tls_ca=self.tls_ca,
            tls_cert=self.tls_cert,
            tls_key=self.tls_key,
            tls_key_password=os.environ.get("SAKUIN_TLS_KEY_PASSWORD"),
            sasl_mechanism=self.sasl_mechanism,
            sasl_username=self.sasl_username,
            sasl_password=_password(self.sasl_password_file),
        )
        return Cluster(connection, Topics(self.prefix))


@dataclass(frozen=True)
class Broker(OptionalBroker):
    broker: Annotated[str, _ADDRESS] = DEFAULT_BROKER

    def cluster(self) -> Cluster:
        return self._cluster_at(self.broker)


@dataclass(frozen=True)
class BrokerToWrite(Broker):
    """For a command that may create topics."""

    partitions: Annotated[
        int, _option("Partitions of new topics: the most workers that can share them.", "N", min=1)
    ] = DEFAULT_PARTITIONS
    replication: Annotated[
        int | None,
        _option("Copies of new topics.", "N", min=1, show_default="3, or all of fewer brokers"),
    ] = None

    def cluster(self) -> Cluster:
        return replace(super().cluster(), partitions=self.partitions, replication=self.replication)


def _password(file: Path | None) -> str | None:
    if file is None:
        return os.environ.get("SAKUIN_SASL_PASSWORD")
    try:
        return file.read_text(encoding="utf-8-sig").rstrip("\n")
    except OSError as error:
        raise ConfigError(f"Cannot read --sasl-password-file {file}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise ConfigError(f"--sasl-password-file {file} must be saved as UTF-8.") from None
