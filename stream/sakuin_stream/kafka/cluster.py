"""Everything that a command needs to know about its Kafka."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sakuin_stream.kafka.connection import Connection
from sakuin_stream.kafka.topics import DEFAULT_PARTITIONS, Topics, TopicSpec


@dataclass(frozen=True, slots=True)
class Cluster:
    """`partitions` and `replication` apply to topics that do not exist yet."""

    connection: Connection = field(default_factory=Connection)
    topics: Topics = field(default_factory=Topics)
    partitions: int = DEFAULT_PARTITIONS
    replication: int | None = None

    def ensure(self, extra: Iterable[TopicSpec] = ()) -> dict[str, int]:
        """Create or check the public topics and `extra`, and return their partition counts."""
        from sakuin_stream.kafka.admin import ensure_topics

        specs = [*self.topics.specs(), *extra]
        return ensure_topics(self.connection, specs, self.partitions, self.replication)
