import signal
import socket
import subprocess

import psutil
import pytest

from sakuin_stream.kafka import (
    BrokerError,
    Cluster,
    Connection,
    LocalKafka,
    Topics,
    producer_client,
    read_to_end,
)
from tests.kafka.commands import SAKUIN


@pytest.fixture
def start_command(jars):
    """Start `sakuin kafka`, and return it with its address and its Java process."""
    started = []

    def start(data):
        command = [*SAKUIN, "kafka", "--port", "0", "--data", data]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        started.append(process)
        address = process.stdout.readline().split()[-1]
        return process, address, psutil.Process(process.pid).children(recursive=True)[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_it_listens_on_loopback_alone_and_ends_with_a_killed_parent(start_command, tmp_path):
    process, address, java = start_command(tmp_path)
    listening = [link.laddr for link in java.net_connections() if link.status == "LISTEN"]
    assert [ip for ip, _ in listening] == ["127.0.0.1"] * 2  # clients and the controller
    assert address in [f"{ip}:{port}" for ip, port in listening]

    process.kill()

    while java.is_running() and java.status() != psutil.STATUS_ZOMBIE:
        psutil.wait_procs([java], timeout=0.1)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(address.split(":")[1])))


def test_topics_outlast_a_stop_and_a_change_of_port(start_command, tmp_path):
    data = tmp_path / "データ, with a comma"
    with LocalKafka(data=data) as first:
        Cluster(first.connection).ensure()
        with producer_client(first.connection) as producer:
            producer.send("sakuin.articles", b"kept").get()

    process, address, java = start_command(data)
    connection = Connection(address)
    assert [record.value for record in read_to_end(connection, "sakuin.articles")] == [b"kept"]

    process.send_signal(signal.SIGTERM)
    assert process.wait() == 0
    assert not java.is_running()


def test_a_port_in_use_is_refused(broker):
    with pytest.raises(BrokerError, match="choose another --port"), LocalKafka(broker.port):
        pass


def test_a_data_folder_in_use_is_refused_and_unharmed(broker, prefix, monkeypatch):
    monkeypatch.setattr("sakuin_stream.kafka.local.LOCK_SECONDS", 0)
    with pytest.raises(BrokerError, match="Another Kafka is running"), LocalKafka(data=broker.data):
        pass
    assert f"{prefix}.articles" in Cluster(broker.connection, Topics(prefix), 1).ensure()
