from dataclasses import replace

import pytest

from sakuin.errors import ConfigError
from sakuin.events import Article
from sakuin_stream.kafka import (
    BrokerError,
    Cluster,
    Connection,
    Replay,
    Topics,
    read_listings,
    send,
)
from tests.kafka.commands import sakuin
from tests.kafka.secure import KEY_PASSWORD, PASSWORD, USER, secure_kafka
from tests.kafka.workers import WorkerProcess


@pytest.fixture(scope="module")
def ways(jars, tmp_path_factory):
    """A working connection for each way of logging in."""
    folder = tmp_path_factory.mktemp("certificates")
    with secure_kafka(folder) as (kafka, addresses):
        plain = Connection(
            addresses["SASL_SSL"],
            tls_ca=folder / "ca.pem",
            sasl_mechanism="PLAIN",
            sasl_username=USER,
            sasl_password=PASSWORD,
        )
        scram = replace(plain, sasl_mechanism="SCRAM-SHA-256")
        yield {
            "open": kafka.connection,
            "plain": plain,
            "scram-256": scram,
            "scram-512": replace(plain, sasl_mechanism="SCRAM-SHA-512"),
            "scram-no-tls": replace(scram, broker=addresses["SASL_PLAINTEXT"], tls_ca=None),
            "certificate": Connection(
                addresses["SSL"],
                tls_ca=folder / "ca.pem",
                tls_cert=folder / "client.pem",
                tls_key_password=KEY_PASSWORD,
            ),
        }


def environment(connection, prefix):
    settings = {name: getattr(connection, name) for name in connection.__slots__}
    settings["prefix"] = prefix
    return {f"SAKUIN_{name.upper()}": str(value) for name, value in settings.items() if value}


@pytest.mark.parametrize("way", ["plain", "scram-256", "scram-512", "scram-no-tls", "certificate"])
def test_records_go_both_ways(ways, way, prefix):
    cluster = Cluster(ways[way], Topics(prefix), partitions=1)
    article = Article("1", body="薬" * 100_000)
    send(cluster, articles=[article])
    assert Replay(cluster).current_articles() == [article]


@pytest.mark.parametrize("way", ["plain", "scram-512", "certificate"])
def test_a_worker_logs_in_and_logs_no_secret(ways, way, prefix, sample, model_dir, tmp_path):
    cluster, env = Cluster(ways[way], Topics(prefix), partitions=1), environment(ways[way], prefix)
    send(cluster, articles=sample.articles[:30])
    with WorkerProcess(cluster, model_dir, tmp_path / "state", env=env) as worker:
        worker.wait_caught_up()
        assert b'"mention"' in b"".join(read_listings(cluster).values())
        said = worker.get("/metrics")[1]
        assert worker.stop() == 0
        said += worker.log()
    assert PASSWORD not in said
    assert KEY_PASSWORD not in said


def test_every_other_command_logs_in(ways, prefix, sample, model_dir, tmp_path):
    cluster = Cluster(ways["scram-256"], Topics(prefix), partitions=1)
    env = environment(cluster.connection, prefix) | {"SAKUIN_MODEL": str(model_dir)}
    send(cluster, articles=sample.articles[::3], keywords=sample.keywords)
    with WorkerProcess(cluster, model_dir, tmp_path / "state", env=env):
        assert "active" in sakuin("status", "--wait", "2m", env=env).stdout
        assert "Every listing is now from" in sakuin("rollout", env=env).stderr
    assert sakuin("listings", env=env).stdout == sakuin("backfill", "--out", "-", env=env).stdout
    assert f"{len(sample.keywords)} same" in sakuin("diff", env=env).stderr
    assert f"{prefix}.articles" in sakuin("train", "--out", tmp_path / "model", env=env).stderr


@pytest.mark.parametrize(
    ("way", "mistake", "message"),
    [
        ("plain", {"sasl_password": "wrong"}, "refused the login of 'indexer'"),
        ("scram-512", {"sasl_password": "wrong"}, "refused the login of 'indexer'"),
        ("plain", {"tls_ca": None, "tls": True}, "certificate is not trusted"),
        ("certificate", {"tls_cert": None}, "may need a client certificate"),
        ("certificate", {"tls_cert": None, "tls_ca": None}, "may need --tls"),
        ("open", {"tls": True}, "Does that port speak TLS"),
    ],
)
def test_a_mistake_is_named(ways, way, mistake, message):
    with pytest.raises(BrokerError, match=message):
        Cluster(replace(ways[way], **mistake)).ensure()


def test_a_certificate_for_another_host_is_refused(ways):
    renamed = replace(ways["plain"], broker=ways["plain"].broker.replace("127.0.0.1", "localhost"))
    with pytest.raises(BrokerError, match="not valid for 'localhost'"):
        Cluster(renamed).ensure()


def test_an_encrypted_key_asks_for_its_variable(ways):
    with pytest.raises(ConfigError, match="SAKUIN_TLS_KEY_PASSWORD"):
        replace(ways["certificate"], tls_key_password=None).ssl_context()


def test_a_password_file_from_notepad_works(ways, prefix, tmp_path):
    (tmp_path / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
    (tmp_path / "keywords.txt").write_text("asthma\n")
    env = environment(ways["scram-512"], prefix)
    del env["SAKUIN_SASL_PASSWORD"]
    options = ["--sasl-password-file", tmp_path / "password"]
    sent = sakuin("send", "--keywords", tmp_path / "keywords.txt", *options, env=env)
    assert f"Sent 1 to {prefix}.keywords" in sent.stderr


def test_no_message_holds_a_password(ways):
    assert PASSWORD not in repr(Cluster(ways["plain"]))
    assert KEY_PASSWORD not in repr(ways["certificate"])
    with pytest.raises(ConfigError) as refusal:
        Connection(f"{USER}:{PASSWORD}@127.0.0.1:9092")
    assert PASSWORD not in str(refusal.value)
