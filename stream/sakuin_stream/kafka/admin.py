"""Creating topics, and checking those that exist."""

from collections.abc import Iterable, Sequence

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType
from kafka.errors import NoError, TopicAlreadyExistsError, for_code

from sakuin_stream.kafka.clients import admin_client
from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.errors import TopicError
from sakuin_stream.kafka.topics import DEFAULT_PARTITIONS, MAX_RECORD_BYTES, TopicSpec

SAFE_REPLICATION = 3


def ensure_topics(
    connection: Connection,
    specs: Iterable[TopicSpec],
    partitions: int = DEFAULT_PARTITIONS,
    replication: int | None = None,
) -> dict[str, int]:
    """Create the missing topics, check the rest, and return each one's partition count.

    `replication` defaults to three copies, or one on each broker of a smaller cluster. A topic
    that exists is never changed. Several processes may call this at once.
    """
    specs = list(specs)
    names = [spec.name for spec in specs]
    with admin_client(connection) as admin:
        existing = set(admin.list_topics())
        if missing := [spec for spec in specs if spec.name not in existing]:
            _create(admin, missing, partitions, replication)
        admin.wait_for_topics(names, timeout_ms=60_000)
        _check_policies(admin, specs)
        return {topic["name"]: len(topic["partitions"]) for topic in admin.describe_topics(names)}


def topic_setting(admin: KafkaAdminClient, setting: str, topics: Iterable[str]) -> dict[str, str]:
    """One setting's value for each topic whose configuration the user is allowed to see."""
    resources = [ConfigResource(ConfigResourceType.TOPIC, topic) for topic in topics]
    configs = admin.describe_configs(resources, config_filter="all")["topic"]
    return {name: config[setting]["value"] for name, config in configs.items() if setting in config}


def _create(
    admin: KafkaAdminClient, specs: Sequence[TopicSpec], partitions: int, replication: int | None
) -> None:
    brokers = len(admin.describe_cluster()["brokers"])
    replication = replication or min(SAFE_REPLICATION, brokers)
    if replication > brokers:
        raise TopicError(f"--replication is {replication}, but only {brokers} broker(s) are up.")
    requests = {
        spec.name: {
            "num_partitions": spec.partitions or partitions,
            "replication_factor": replication,
            "configs": _config(spec, replication),
        }
        for spec in specs
    }
    for topic in admin.create_topics(requests, raise_errors=False)["topics"]:
        error = for_code(topic["error_code"])
        if error not in (NoError, TopicAlreadyExistsError):
            raise TopicError(
                f"Kafka refused to create {topic['name']}: "
                f"{topic.get('error_message') or error.__name__}\n"
                f"Have it created with the settings {requests[topic['name']]['configs']}."
            )


def _config(spec: TopicSpec, replication: int) -> dict[str, str]:
    return {
        "cleanup.policy": "compact" if spec.policy == "compact" else "delete",
        "retention.ms": "-1",
        "retention.bytes": "-1",
        "max.message.bytes": str(MAX_RECORD_BYTES),
        # An acknowledged write survives the loss of a broker, and writing goes on without it.
        "min.insync.replicas": "2" if replication >= SAFE_REPLICATION else "1",
        **spec.config,
    }


def _check_policies(admin: KafkaAdminClient, specs: Sequence[TopicSpec]) -> None:
    policies = topic_setting(admin, "cleanup.policy", [spec.name for spec in specs])
    for spec in specs:
        actual = policies.get(spec.name)
        wanted = _config(spec, 1)["cleanup.policy"]
        if spec.policy == "any" or not actual or _words(actual) == _words(wanted):
            continue
        loss = (
            "records that are still current would be deleted with age"
            if spec.policy == "compact"
            else "all but the last record of each key would be deleted"
        )
        raise TopicError(
            f"The topic {spec.name} has cleanup.policy={actual} and needs {wanted}: {loss}. "
            "Use another --prefix, or change it with\n"
            f"  kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic {spec.name} "
            f"--add-config 'cleanup.policy=[{wanted}]'"
        )


def _words(policy: str) -> set[str]:
    return {word.strip() for word in policy.split(",")}
