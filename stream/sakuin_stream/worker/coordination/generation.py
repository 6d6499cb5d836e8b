"""A generation is one model with one set of settings. It names the topics that hold its work."""

import hashlib
import zlib
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import orjson
from aiokafka import TopicPartition

from sakuin_stream.kafka import Topics, TopicSpec, admin_client, ensure_topics
from sakuin_stream.kafka.topics import DAY_MS, MAX_RECORD_BYTES
from sakuin_stream.worker.config import WorkerConfig

FORMAT = 1
"""Of the internal topics and the state folder."""

TOMBSTONE_DAYS = 7


@dataclass(frozen=True)
class Generation:
    prefix: str
    model: str
    name: str
    intake: str
    """Names the topics that no model affects. Generations share them, so a new model can be
    built after the input topics have dropped their old records."""
    counts: dict[str, int]
    """The partitions of every topic."""
    run: str = ""
    """Changes when any topic is deleted and made again, which voids every stored offset."""
    intake_run: str = ""

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.prefix)

    @cached_property
    def group(self) -> str:
        return self.topics.named(f"internal.{self.name}")

    @cached_property
    def versions(self) -> str:
        return self.topics.named(f"internal.{self.intake}.articles")

    @cached_property
    def feedback(self) -> str:
        return self.topics.named(f"internal.{self.intake}.feedback")

    @cached_property
    def lasting_feedback(self) -> str:
        """For clicks with no date or a later one, whose age in the topic says nothing."""
        return self.topics.named(f"internal.{self.intake}.lasting-feedback")

    @cached_property
    def matches(self) -> str:
        return f"{self.group}.matches"

    @cached_property
    def catalog_topics(self) -> tuple[str, ...]:
        return self.topics.keywords, self.topics.edits

    @cached_property
    def input_topics(self) -> tuple[str, ...]:
        return self.topics.articles, self.topics.clicks, *self.catalog_topics

    @cached_property
    def intake_topics(self) -> tuple[str, ...]:
        return self.versions, self.feedback, self.lasting_feedback

    @cached_property
    def page_sources(self) -> tuple[str, ...]:
        return self.matches, self.feedback, self.lasting_feedback

    @cached_property
    def shards(self) -> int:
        return self.counts[self.topics.listings]

    def partitions(self, *topics: str) -> list[TopicPartition]:
        return [TopicPartition(t, number) for t in topics for number in range(self.counts[t])]

    def shard_of(self, name: bytes) -> int:
        """The partition of an article's id or a keyword's key."""
        return zlib.crc32(name) % self.shards


def control_topic(topics: Topics) -> TopicSpec:
    config = {"segment.bytes": str(1 << 20), "min.cleanable.dirty.ratio": "0.1"}
    return TopicSpec(topics.named("internal.control"), "compact", 1, config)


def prepare_generation(config: WorkerConfig, model_id: str) -> Generation:
    """Create or check every topic that the worker needs."""
    cluster, settings, reading = config.cluster, config.settings, config.reading
    counts = cluster.ensure([control_topic(cluster.topics)])
    shards = counts[cluster.topics.listings]
    intake = _digest(
        FORMAT,
        shards,
        (dict(reading.fields), reading.timezone, reading.date_order),
        (settings.retention, settings.retention and config.as_of, settings.feedback_window),
    )
    name = _digest(intake, model_id, asdict(settings), config.as_of)
    draft = Generation(cluster.topics.prefix, model_id, name, intake, counts)
    specs = _specs(draft, settings.feedback_window.days)
    counts |= ensure_topics(cluster.connection, specs, shards, cluster.replication)
    with admin_client(cluster.connection) as admin:
        ids = {topic["name"]: topic.get("topic_id") for topic in admin.describe_topics([*counts])}
    intake_run = _digest(intake, [ids[t] for t in (*draft.input_topics, *draft.intake_topics)])
    outputs = draft.matches, cluster.topics.listings, cluster.topics.tags
    run = _digest(name, intake_run, [ids[topic] for topic in outputs])
    return replace(draft, counts=counts, run=run, intake_run=intake_run)


def _specs(generation: Generation, window_days: int) -> list[TopicSpec]:
    segments = {"segment.bytes": str(64 << 20), "segment.ms": str(DAY_MS)}
    compacted = segments | {"delete.retention.ms": str(TOMBSTONE_DAYS * DAY_MS)}
    versions = {
        # A stale version can follow its winner. The shard has this long to repeat the winner.
        "min.compaction.lag.ms": str(TOMBSTONE_DAYS * DAY_MS),
        "max.message.bytes": str(2 * MAX_RECORD_BYTES),
    }
    # A rebuild reads up to a fixed offset, so what lies just beyond must not yet replace anything.
    matches = {"min.compaction.lag.ms": str(DAY_MS // 4)}
    window = {"retention.ms": str((window_days + 3) * DAY_MS)}
    return [
        TopicSpec(generation.versions, "compact", config=compacted | versions),
        TopicSpec(generation.matches, "compact", config=compacted | matches),
        TopicSpec(generation.feedback, "delete", config=segments | window),
        TopicSpec(generation.lasting_feedback, "compact", config=compacted),
    ]


def _digest(*parts: object) -> str:
    encoded = orjson.dumps(parts, default=str, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(encoded).hexdigest()[:10]
