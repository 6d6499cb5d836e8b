"""How two sets of listings differ, as a reader of the pages would notice it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from sakuin.events import Listing
from sakuin.text import keyword_key

Change = Literal["added", "removed", "changed", "reordered", "same"]


@dataclass(frozen=True, slots=True)
class Place:
    """An article's rank on the old page and on the new, counted from 1."""

    id: str
    title: str
    old: int | None
    new: int | None


@dataclass(frozen=True, slots=True)
class Difference:
    """Scores are not compared: no two models' are alike."""

    keyword: str
    change: Change
    entered: tuple[Place, ...]
    left: tuple[Place, ...]
    moved: tuple[Place, ...]
    unmoved: int

    @property
    def kept(self) -> int:
        return len(self.moved) + self.unmoved


@dataclass(frozen=True, slots=True)
class Page:
    keyword: str
    titles: dict[str, str]
    """By id, in page order."""


def pages(listings: Iterable[Listing], depth: int | None = None) -> dict[str, Page]:
    """The first `depth` articles of each listing, by `keyword_key`."""
    return {
        keyword_key(each.keyword): Page(each.keyword, {i.id: i.title for i in each.items[:depth]})
        for each in listings
    }


def compare(old: dict[str, Page], new: dict[str, Page]) -> Iterator[Difference]:
    """A difference for every keyword of either set, sorted by keyword."""
    for key, page in sorted((old | new).items(), key=lambda pair: pair[1].keyword):
        before, after = (side[key].titles if key in side else {} for side in (old, new))
        was, now = ({id_: n for n, id_ in enumerate(ids, 1)} for ids in (before, after))
        titles = before | after
        places = [Place(id_, titles[id_], was.get(id_), now.get(id_)) for id_ in after | before]
        entered = tuple(place for place in places if not place.old)
        left = tuple(place for place in places if not place.new)
        moved = tuple(p for p in places if p.old and p.new and p.old != p.new)
        change: Change = "changed" if entered or left else "reordered" if moved else "same"
        change = "added" if key not in old else "removed" if key not in new else change
        yield Difference(
            page.keyword, change, entered, left, moved, len(after) - len(entered) - len(moved)
        )
