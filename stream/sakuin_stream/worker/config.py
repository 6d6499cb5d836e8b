"""What a worker is told at its start."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from sakuin.events import ReadOptions
from sakuin.index.settings import ListingSettings
from sakuin_stream.kafka.cluster import Cluster

Takeover = Literal["never", "when_vacant", "when_built"]


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkerConfig:
    cluster: Cluster
    state: Path
    name: str
    """Unique among the workers, and the same after a restart."""
    settings: ListingSettings = field(default_factory=ListingSettings)
    reading: ReadOptions = field(default_factory=ReadOptions)
    as_of: datetime | None = None
    """Stops the clock that pages are drawn by."""
    takeover: Takeover = "when_vacant"
    """When this worker's generation starts to publish in place of another."""
    accept_gaps: bool = False
    web: str | None = None
    """HOST:PORT or `off`. By default port 6066 on loopback, or a free one if that is taken."""
    token: str | None = field(default=None, repr=False)
    """For the console and API. By default one is made, and kept in the state folder."""
    advertise: str | None = None
    session_timeout: float = 10
    stall_timeout: float = 120

    def now(self) -> datetime:
        return self.as_of or datetime.now(UTC)
