"""What the lanes of one worker share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from sakuin.model import Model
from sakuin_stream.worker.catalog_feed import CatalogFeed
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.coordination.control import Control
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.engine import Engine
from sakuin_stream.worker.serving.metrics import Metrics
from sakuin_stream.worker.state_folder import generation_folder
from sakuin_stream.worker.transport.tail import Offsets


@dataclass(frozen=True, slots=True)
class Context:
    config: WorkerConfig
    model: Model
    generation: Generation
    engine: Engine
    control: Control
    catalog: CatalogFeed
    metrics: Metrics
    confirm: Callable[[Offsets], Awaitable[bool]]
    """Asks the consumer group whether the partitions are still this worker's."""
    backlogged: Callable[[], bool]

    def folder(self, lane: str) -> Path:
        return generation_folder(self.config.state, self.generation.name) / lane
