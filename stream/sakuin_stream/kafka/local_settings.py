"""How the local broker and its Java runtime are set up."""

import socket
from collections.abc import Mapping
from contextlib import suppress
from random import SystemRandom

from sakuin_stream.kafka.errors import BrokerError

HOST = "127.0.0.1"

# A small heap, the quick compiler and the serial collector leave the cores to the worker.
JVM_OPTIONS = (
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    "-Djava.awt.headless=true",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ssXXX",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",  # logs STARTED
)

PROPERTIES: Mapping[str, object] = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "num.network.threads": 1,
    "num.io.threads": 2,
    "background.threads": 2,
    "group.coordinator.threads": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 500,
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "share.coordinator.state.topic.replication.factor": 1,
    "share.coordinator.state.topic.min.isr": 1,
    "log.cleaner.dedupe.buffer.size": 32 << 20,
    # A topic that some producer creates by writing to it must not lose records after a week.
    "log.retention.ms": -1,
    # After a crash, the broker waits out its former session before it starts.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 6000,
}


def free_port() -> int:
    """A loopback port that nothing is listening on.

    It is below those that the system hands out, or any socket might take it while Java starts.
    """
    for port in SystemRandom().sample(range(20_000, 32_768), 100):
        with suppress(OSError), socket.create_server((HOST, port)):
            return port
    raise BrokerError(f"Cannot listen on any port of {HOST}.")


def server_properties(ports: Mapping[str, int], overrides: Mapping[str, object]) -> str:
    """The broker's configuration file. `ports` has a listener for each security protocol."""
    controller = f"{HOST}:{free_port()}"
    listeners = ",".join(f"{name}://{HOST}:{port}" for name, port in ports.items())
    protocols = ",".join(f"{name}:{name}" for name in ports)
    properties = {
        **PROPERTIES,
        "listeners": f"{listeners},CONTROLLER://{controller}",
        "advertised.listeners": listeners,
        "listener.security.protocol.map": f"{protocols},CONTROLLER:PLAINTEXT",
        "controller.quorum.voters": f"1@{controller}",
        "log.dirs": "topics",  # relative, since Kafka would cut a path at a comma
        **overrides,
    }
    return "".join(f"{name}={value}\n" for name, value in properties.items())
