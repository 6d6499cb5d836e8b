"""A local Kafka that also listens with TLS and with SASL."""

from contextlib import contextmanager

import trustme
from cryptography.hazmat.primitives import serialization
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from sakuin_stream.kafka import LocalKafka, admin_client, free_port

USER = "indexer"
PASSWORD = "pa55=word,never-shown"
KEY_PASSWORD = "k3y-never-shown"

SECURITY = "org.apache.kafka.common.security"
LOGINS = {
    "plain": f'{SECURITY}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
    "scram-sha-256": f"{SECURITY}.scram.ScramLoginModule required;",
    "scram-sha-512": f"{SECURITY}.scram.ScramLoginModule required;",
}


def write_pem(path, certificate, password=None):
    """The key in PKCS #8, which is the form that Kafka reads, then the certificate."""
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    encryption = (
        serialization.BestAvailableEncryption(password.encode())
        if password
        else serialization.NoEncryption()
    )
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
    )
    path.write_bytes(pem + certificate.cert_chain_pems[0].bytes())


@contextmanager
def secure_kafka(folder):
    """Yield the broker and each protocol's address. `folder` gets ca.pem and client.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    write_pem(folder / "server.pem", authority.issue_cert("127.0.0.1"))
    write_pem(folder / "client.pem", authority.issue_cert("client.example"), KEY_PASSWORD)
    ports = {protocol: free_port() for protocol in ("SSL", "SASL_SSL", "SASL_PLAINTEXT")}
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": (folder / "server.pem").as_posix(),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": (folder / "ca.pem").as_posix(),
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(LOGINS).upper(),
    } | {
        f"listener.name.{listener}.{mechanism}.sasl.jaas.config": login
        for listener in ("sasl_ssl", "sasl_plaintext")
        for mechanism, login in LOGINS.items()
    }
    with LocalKafka(properties=properties, listeners=ports) as kafka:
        with admin_client(kafka.connection) as admin:
            for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
                admin.alter_user_scram_credentials(
                    [UserScramCredentialUpsertion(USER, mechanism, PASSWORD)]
                )
        yield kafka, {protocol: f"127.0.0.1:{port}" for protocol, port in ports.items()}
