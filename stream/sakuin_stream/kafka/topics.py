"""The public topics: their names, and the settings that each one needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sakuin.errors import ConfigError

DEFAULT_PREFIX = "sakuin"
DEFAULT_PARTITIONS = 4

# For a batch of records, on the topics that Sakuin creates. Kafka's own default is 1 MiB.
MAX_RECORD_BYTES = 8 << 20

DAY_MS = 86_400_000


@dataclass(frozen=True, slots=True)
class TopicSpec:
    """How to create a topic, and what to demand of one that exists.

    A `compact` topic keeps the last record of each key, and a `delete` topic keeps every record,
    both for ever unless `config` says otherwise. `any` is created as `delete`, and accepts either.
    `partitions` overrides the user's setting.
    """

    name: str
    policy: Literal["compact", "delete", "any"]
    partitions: int | None = None
    config: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Topics:
    """The names of the topics under one prefix."""

    prefix: str = DEFAULT_PREFIX

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,149}(?<!\.)", self.prefix):
            raise ConfigError(
                f"--prefix {self.prefix!r} cannot start a topic name. Use up to 150 ASCII letters, "
                "digits, '.', '_' and '-', and leave out the final dot."
            )

    def named(self, suffix: str) -> str:
        return f"{self.prefix}.{suffix}"

    @property
    def articles(self) -> str:
        return self.named("articles")

    @property
    def clicks(self) -> str:
        return self.named("clicks")

    @property
    def keywords(self) -> str:
        return self.named("keywords")

    @property
    def edits(self) -> str:
        return self.named("edits")

    @property
    def listings(self) -> str:
        return self.named("listings")

    @property
    def tags(self) -> str:
        return self.named("tags")

    @property
    def rejects(self) -> str:
        return self.named("rejects")

    def specs(self) -> list[TopicSpec]:
        # A page is rewritten many times a day, and only a closed segment can be compacted.
        busy = {"segment.bytes": str(64 << 20), "segment.ms": str(DAY_MS)}
        return [
            # A CMS may well keep its articles in a compacted topic, keyed by id.
            TopicSpec(self.articles, "any"),
            TopicSpec(self.clicks, "delete"),
            # One partition puts all changes in one order, however they are keyed.
            TopicSpec(self.keywords, "compact", partitions=1),
            TopicSpec(self.edits, "compact", partitions=1),
            TopicSpec(self.listings, "compact", config=busy),
            TopicSpec(self.tags, "compact", config=busy),
            # A rejected record is also still in the topic that it came from.
            TopicSpec(self.rejects, "any", partitions=1, config={"retention.ms": str(30 * DAY_MS)}),
        ]
