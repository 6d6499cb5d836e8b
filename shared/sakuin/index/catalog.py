"""The live keywords and the editors' pins and blocks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self

from sakuin.events import Edit, Keyword
from sakuin.text import keyword_key


@dataclass(frozen=True)
class Catalog:
    """An immutable snapshot. Keywords are named by their `keyword_key`.

    The last record for a keyword, or for a page and article, replaces those before it. So a file,
    a whole topic and a compacted topic all give the same catalog.
    """

    keywords: Mapping[str, Keyword] = field(default_factory=dict)
    """In key order."""
    edits: Mapping[str | None, Mapping[str, Edit]] = field(default_factory=dict)
    """Pins and blocks by page (None for every page), then by article id."""
    trained: Mapping[str, Keyword] = field(default_factory=dict, compare=False)
    """The keywords that it began with, which are the model's."""

    @classmethod
    def of(cls, keywords: Iterable[Keyword], edits: Iterable[Edit] = ()) -> Self:
        trained = cls().with_keywords(keywords).keywords
        return cls(trained, trained=trained).with_edits(edits)

    def with_keywords(self, records: Iterable[Keyword]) -> Self:
        """A name alone says nothing against the type and synonyms that the model has for it."""
        latest = dict(self.keywords)
        for record in records:
            key = keyword_key(record.keyword)
            is_bare = record == Keyword(record.keyword) and key in self.trained
            latest[key] = replace(self.trained[key], keyword=record.keyword) if is_bare else record
        live = {key: latest[key] for key in sorted(latest) if not latest[key].deleted}
        return replace(self, keywords=live)

    def with_edits(self, records: Iterable[Edit]) -> Self:
        edits = {page: dict(by_id) for page, by_id in self.edits.items()}
        for edit in records:
            page = None if edit.keyword is None else keyword_key(edit.keyword)
            if edit.action == "clear":
                edits.get(page, {}).pop(edit.id, None)
            else:
                edits.setdefault(page, {})[edit.id] = edit
        return replace(self, edits={page: by_id for page, by_id in edits.items() if by_id})

    @cached_property
    def pins(self) -> Mapping[str, list[str]]:
        """For each pinned article, expired or not, the live keywords that it is pinned to."""
        pages: dict[str, set[str]] = {}
        for page, by_id in self.edits.items():
            if page is None or page in self.keywords:
                for edit in by_id.values():
                    if edit.action == "pin":
                        keys = self.keywords if page is None else [page]
                        pages.setdefault(edit.id, set()).update(keys)
        return {article_id: sorted(keys) for article_id, keys in pages.items()}

    def edits_on(self, key: str, as_of: datetime) -> Iterator[Edit]:
        """The pins and blocks in force on one page."""
        for page in None, key:
            for edit in self.edits.get(page, {}).values():
                if edit.until is None or as_of < edit.until:
                    yield edit


def changed_keys[Key](old: Mapping[Key, object], new: Mapping[Key, object]) -> set[Key]:
    """The keys that were added, removed or given another value."""
    if old is new:
        return set()
    return {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}
