"""Where the brokers are and how to log in, in the forms that each client library takes."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from sakuin.errors import ConfigError

SaslMechanism = Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]

DEFAULT_BROKER = "127.0.0.1:9092"


@dataclass(frozen=True, slots=True)
class Connection:
    """`broker` is HOST:PORT, or several with commas between. Naming a TLS file turns TLS on."""

    broker: str = DEFAULT_BROKER
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_key_password: str | None = field(default=None, repr=False)
    sasl_mechanism: SaslMechanism | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if "@" in self.broker:  # not echoed, since it may hold a password
            raise ConfigError(
                "--broker takes HOST:PORT alone. Give the user in --sasl-username and the "
                "password in SAKUIN_SASL_PASSWORD."
            )
        for server in self.servers:
            host, _, port = server.rpartition(":")
            if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 65536:
                raise ConfigError(f"--broker takes HOST:PORT, such as {DEFAULT_BROKER}: {server!r}")
        if self.tls_key and not self.tls_cert:
            raise ConfigError("--tls-key needs its certificate in --tls-cert.")
        login = (self.sasl_mechanism, self.sasl_username, self.sasl_password)
        if any(login) and not (all(login) and self.sasl_mechanism in get_args(SaslMechanism)):
            raise ConfigError(
                f"SASL needs --sasl-mechanism ({', '.join(get_args(SaslMechanism))}), "
                "--sasl-username, and a password in SAKUIN_SASL_PASSWORD or --sasl-password-file."
            )

    @property
    def servers(self) -> list[str]:
        return [server.strip() for server in self.broker.split(",")]

    @property
    def encrypted(self) -> bool:
        return bool(self.tls or self.tls_ca or self.tls_cert)

    def ssl_context(self) -> ssl.SSLContext | None:
        """A context that verifies the broker's certificate and host name, if TLS is on."""
        if not self.encrypted:
            return None
        try:
            context = ssl.create_default_context(cafile=self.tls_ca)
        except OSError as error:
            raise ConfigError(f"--tls-ca {self.tls_ca} is no readable PEM file: {error}") from error
        if self.tls_cert:
            try:
                # With no password at all, OpenSSL would stop to ask for one at the terminal.
                context.load_cert_chain(self.tls_cert, self.tls_key, self.tls_key_password or "")
            except OSError as error:
                raise ConfigError(
                    f"Cannot load --tls-cert {self.tls_cert} with its key: {error}. Both must be "
                    "PEM, and an encrypted key needs SAKUIN_TLS_KEY_PASSWORD."
                ) from error
        return context

    def client_options(self) -> dict[str, Any]:
        """Keyword arguments for any client of kafka-python or aiokafka. They hold the password."""
        transport = "SSL" if self.encrypted else "PLAINTEXT"
        options = {
            "bootstrap_servers": self.servers,
            "security_protocol": transport,
            "ssl_context": self.ssl_context(),
        }
        if self.sasl_mechanism:
            options |= {
                "security_protocol": f"SASL_{transport}",
                "sasl_mechanism": self.sasl_mechanism,
                "sasl_plain_username": self.sasl_username,
                "sasl_plain_password": self.sasl_password,
            }
        return options
