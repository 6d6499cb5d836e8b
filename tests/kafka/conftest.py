import os
import uuid

import pytest

from sakuin_stream.kafka import Cluster, KafkaUnavailableError, LocalKafka, Topics, ensure_topics
from sakuin_stream.kafka.jars import fetch_jars


@pytest.fixture(scope="session")
def jars():
    try:
        return fetch_jars()
    except KafkaUnavailableError as error:
        if os.environ.get("CI", "").lower() in ("true", "1"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def broker(jars):
    """One Apache Kafka for the whole run. A test that stops it must start it again."""
    # Quick clean-up lets tests see compaction and retention happen.
    properties = {"log.cleaner.backoff.ms": 500, "log.initial.task.delay.ms": 0}
    with LocalKafka(properties=properties) as kafka:
        yield kafka


@pytest.fixture
def connection(broker):
    return broker.connection


@pytest.fixture
def prefix():
    return f"test-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def topics(connection, prefix):
    """The public topics under a fresh prefix, created with two partitions."""
    topics = Topics(prefix)
    ensure_topics(connection, topics.specs(), partitions=2)
    return topics


@pytest.fixture
def cluster(connection, topics):
    return Cluster(connection, topics, partitions=2)
