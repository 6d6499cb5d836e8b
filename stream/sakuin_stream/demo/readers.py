"""Synthetic readers. Each has a specialty and a role, and reads a little of everything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sakuin_stream.demo.writing import Draft

# How likely a role is to open an article of a genre: in their own field, and in any other.
_TASTES = {
    "clinician": {
        "explainer": (0.45, 0.004),
        "case": (0.45, 0.004),
        "webinar": (0.45, 0.004),
        "handling": (0.45, 0.004),
        "launch": (0.3, 0.004),
        "mechanism": (0.04, 0.002),
        "management": (0.5, 0.01),
    },
    "pharmacist": {"launch": (0.7, 0.2), "explainer": (0.1, 0.004), "handling": (0.2, 0.01)},
    "researcher": {"mechanism": (0.8, 0.2), "explainer": (0.08, 0.002)},
}
_IN_EACH_FIELD = {"clinician": 24, "pharmacist": 4, "researcher": 4}
_STRAY = (0.01, 0.002)


@dataclass(frozen=True, slots=True)
class Reader:
    id: str
    role: str
    field: str

    def opens(self, draft: Draft, random: Random) -> bool:
        own, other = _TASTES[self.role].get(draft.genre, _STRAY)
        return random.random() < (own if draft.field == self.field else other)


def make_readers(fields: Sequence[str]) -> list[Reader]:
    places = [
        (role, field)
        for field in fields
        for role, count in _IN_EACH_FIELD.items()
        for _ in range(count)
    ]
    return [Reader(f"reader-{number:03}", *place) for number, place in enumerate(places, 1)]
