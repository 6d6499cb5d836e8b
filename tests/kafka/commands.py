"""Running the command line, and putting records in topics, as a user would."""

import os
import subprocess
import sys

import orjson
from kafka import TopicPartition

from sakuin_stream.kafka import admin_client, producer_client

SAKUIN = [sys.executable, "-m", "sakuin_stream"]


def sakuin(*arguments, env=None, check=True):
    done = subprocess.run(
        [*SAKUIN, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == check, done.stderr
    return done


def on(cluster):
    """The options that name a cluster."""
    return ["--broker", cluster.connection.broker, "--prefix", cluster.topics.prefix]


def produce(connection, topic, values, key=None, partition=0, timestamp=None):
    """Each value is bytes, None, or something to write as JSON."""
    with producer_client(connection) as producer:
        receipts = [
            producer.send(
                topic,
                value if value is None or isinstance(value, bytes) else orjson.dumps(value),
                key and key.encode(),
                partition=partition,
                timestamp_ms=timestamp,
            )
            for value in values
        ]
        producer.flush()
    assert all(receipt.succeeded() for receipt in receipts)


def delete_before(connection, topic, offset):
    """Do to partition 0 what retention would."""
    with admin_client(connection) as admin:
        admin.delete_records({TopicPartition(topic, 0): offset})
