"""Finds the copies of an article among those on a page."""

from collections.abc import Container

from sakuin.index.duplicates import are_copies
from sakuin.index.entries import Face


class Stories:
    """The articles on a page, by their anchors, so that a newcomer is compared with few."""

    def __init__(self) -> None:
        self._by_anchor: dict[bytes, tuple[Face, ...]] = {}

    def add(self, face: Face) -> None:
        alone = (face,)
        for anchor in face.anchors:
            self._by_anchor[anchor] = self._by_anchor.get(anchor, ()) + alone

    def remove(self, face: Face) -> None:
        for anchor in face.anchors:
            if rest := tuple([each for each in self._by_anchor.pop(anchor) if each is not face]):
                self._by_anchor[anchor] = rest

    def copies_of(self, face: Face, ruled_out: Container[Face] = ()) -> list[Face]:
        found = []
        for anchor in face.anchors:
            for other in self._by_anchor.get(anchor, ()):
                if other not in ruled_out and are_copies(other.card, face.card):
                    found.append(other)
        return found
