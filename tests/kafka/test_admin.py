from concurrent.futures import ThreadPoolExecutor

import pytest
from kafka.admin import ConfigResource, ConfigResourceType

from sakuin.errors import ConfigError
from sakuin_stream.kafka import (
    BrokerError,
    Cluster,
    Connection,
    TopicError,
    Topics,
    admin_client,
    free_port,
)


def create(connection, topic, policy, partitions=1):
    with admin_client(connection) as admin:
        request = {"num_partitions": partitions, "configs": {"cleanup.policy": policy}}
        admin.create_topics({topic: request}, wait_for_metadata=True)


def test_new_topics_keep_their_records_for_ever(connection, topics):
    policies = {topics.articles: "delete", topics.clicks: "delete", topics.listings: "compact"}
    resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in policies]
    with admin_client(connection) as admin:
        configs = admin.describe_configs(resources)["topic"]
    for name, policy in policies.items():
        assert configs[name]["cleanup.policy"]["value"] == policy
        assert configs[name]["retention.ms"]["value"] == "-1"
        assert configs[name]["retention.bytes"]["value"] == "-1"


def test_commands_that_start_together_agree_on_the_topics(connection, prefix):
    cluster = Cluster(connection, Topics(prefix), partitions=3)
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: cluster.ensure(), range(3))
    assert others == [first, first]
    assert (first[f"{prefix}.articles"], first[f"{prefix}.keywords"]) == (3, 1)


def test_a_cms_topic_is_taken_as_it_is(connection, prefix):
    create(connection, f"{prefix}.articles", "compact", partitions=5)
    assert Cluster(connection, Topics(prefix), 1).ensure()[f"{prefix}.articles"] == 5


@pytest.mark.parametrize(
    ("name", "policy"),
    [("listings", "delete"), ("keywords", "compact,delete"), ("clicks", "compact")],
)
def test_a_policy_that_loses_records_is_refused(connection, prefix, name, policy):
    create(connection, f"{prefix}.{name}", policy)
    with pytest.raises(TopicError, match=f"(?s){name} has cleanup.policy={policy}.*--add-config"):
        Cluster(connection, Topics(prefix), 1).ensure()


def test_more_copies_than_brokers_are_refused(connection, prefix):
    with pytest.raises(TopicError, match="--replication is 3, but only 1"):
        Cluster(connection, Topics(prefix), replication=3).ensure()


def test_an_absent_broker_is_named():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(BrokerError, match=f"{address}: Connection refused.*sakuin kafka"):
        Cluster(Connection(address)).ensure()


def test_one_live_address_is_enough(broker, prefix):
    connection = Connection(f"127.0.0.1:{free_port()}, {broker.address}")
    assert f"{prefix}.tags" in Cluster(connection, Topics(prefix), 1).ensure()


@pytest.mark.parametrize("broker", ["", "localhost", "kafka://localhost:9092", "localhost:99999"])
def test_a_malformed_address_is_refused(broker):
    with pytest.raises(ConfigError, match="HOST:PORT"):
        Connection(broker)


@pytest.mark.parametrize("prefix", ["", "索引", "a b", "sakuin.", "x" * 200])
def test_a_prefix_that_kafka_would_not_take_is_refused(prefix):
    with pytest.raises(ConfigError, match="--prefix"):
        Topics(prefix)
