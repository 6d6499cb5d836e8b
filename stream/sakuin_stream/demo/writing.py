"""Writing synthetic articles from the subjects and the wording in this folder."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

Table = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Draft:
    """An article's text, and the facts behind it that decide who reads it."""

    genre: str
    subject: str
    field: str
    """Whose specialty it is: its disease, the disease that its drug treats, or its own subject."""
    source: str
    title: str
    body: str


def load(name: str) -> Table:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def write_drafts(subjects: Table, seed: int) -> Iterator[list[Draft]]:
    """For each genre and subject, its articles. No two have the same title."""
    wording = load("wording")
    for name, genre in wording["genre"].items():
        for subject in subjects[genre["about"]]:
            random = Random(f"{seed} {name} {'' if genre.get('series') else subject['name']}")
            field = subject.get("field", subject["name"])
            drafts: dict[str, Draft] = {}
            while len(drafts) < genre["each"]:
                slots = _draw_slots({**wording["slots"], **subject}, random)
                title = random.choice(genre["titles"]).format_map(slots)
                body = "".join(random.choice(row) for row in genre["body"]).format_map(slots)
                drafts[title] = Draft(name, subject["name"], field, genre["source"], title, body)
            yield list(drafts.values())


def _draw_slots(choices: Mapping[str, Sequence[str]], random: Random) -> dict[str, object]:
    slots: dict[str, object] = {
        "name": choices["name"],
        "code": f"SYN-{random.randrange(100, 1000)}",
        "price": random.randrange(80, 900),
        "count": random.randrange(200, 1000),
    }
    for slot, words in choices.items():
        if slot not in ("name", "synonyms", "field"):
            slots[slot], slots[f"{slot}2"] = random.sample(words, 2)
    return slots
