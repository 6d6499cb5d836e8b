"""What became of the records of one input."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

_log = logging.getLogger("sakuin")


@dataclass(frozen=True, slots=True)
class Refusal:
    """A record that could not be used. `place` names its file and line."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(slots=True)
class Report:
    """Filled in while an input is read. Refusals are logged unless `on_refusal` takes them."""

    on_refusal: Callable[[Refusal], None] = lambda refusal: _log.warning("%s", refusal)
    on_progress: Callable[[int, int | None], None] = lambda done, total: None  # in bytes
    taken: int = 0
    refused: int = 0
    first_refusal: Refusal | None = None
    format: str = ""
    encoding: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # our field -> the user's column
    unused: list[str] = field(default_factory=list)  # columns that no field was read from
    notes: list[str] = field(default_factory=list)  # assumptions that the user should check

    def refuse(self, place: str, cause: str) -> None:
        refusal = Refusal(place, cause)
        self.refused += 1
        self.first_refusal = self.first_refusal or refusal
        self.on_refusal(refusal)
