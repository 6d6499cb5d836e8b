"""Editors' changes. Each is checked against the catalog, and becomes one record of a topic."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sakuin import limits
from sakuin.events import Edit, Keyword, parse_keyword, to_json
from sakuin.index.catalog import Catalog
from sakuin.text import keyword_key
from sakuin_stream.web.errors import RequestError


def version_of(record: Keyword | Edit | bytes) -> str:
    content = record if isinstance(record, bytes) else to_json(record)
    return hashlib.sha256(content).hexdigest()[:20]


def live_keyword(catalog: Catalog, name: str) -> Keyword:
    keyword = catalog.keywords.get(keyword_key(name))
    if keyword is None:
        raise RequestError(404, f"{name[:100]!r} is not a keyword.")
    return keyword


def standing_edit(catalog: Catalog, keyword: str | None, article_id: str) -> Edit | None:
    return catalog.edits.get(keyword_key(keyword) if keyword else None, {}).get(article_id)


class Change[R: (Keyword, Edit)](ABC):
    @abstractmethod
    def decide(self, catalog: Catalog) -> R:
        """The record to produce. Raises RequestError if the change cannot be made."""


@dataclass(frozen=True)
class SetKeyword(Change[Keyword]):
    """Adds a keyword; or, given the version that the editor saw, replaces it."""

    keyword: Keyword
    version: str | None = None

    def decide(self, catalog: Catalog) -> Keyword:
        current = catalog.keywords.get(keyword_key(self.keyword.keyword))
        _check_version(current, self.version)
        if current is None:
            if len(catalog.keywords) >= limits.KEYWORDS:
                raise RequestError(409, f"There are {limits.KEYWORDS:,} keywords, the limit.")
            return replace(self.keyword, at=_now())
        if self.version is None:
            raise RequestError(
                409,
                f"{current.keyword!r} is a keyword already. "
                "PATCH it, or PUT it with its ETag in If-Match.",
            )
        return replace(self.keyword, keyword=current.keyword, at=_now())


@dataclass(frozen=True)
class AmendKeyword(Change[Keyword]):
    """Touches only what it names, so it keeps what other editors did meanwhile."""

    name: str
    by: str
    version: str | None = None
    add_synonyms: tuple[str, ...] = ()
    remove_synonyms: tuple[str, ...] = ()
    type: str | None = None
    delete: bool = False

    def decide(self, catalog: Catalog) -> Keyword:
        current = live_keyword(catalog, self.name)
        _check_version(current, self.version)
        synonyms = {keyword_key(each): each for each in (*current.synonyms, *self.add_synonyms)}
        for each in self.remove_synonyms:
            synonyms.pop(keyword_key(each), None)
        return parse_keyword(
            {
                "keyword": current.keyword,
                "type": current.type if self.type is None else self.type,
                "synonyms": list(synonyms.values()),
                "deleted": self.delete,
                "by": self.by,
                "at": _now(),
            }
        )


@dataclass(frozen=True)
class SetEdit(Change[Edit]):
    edit: Edit
    version: str | None = None

    def decide(self, catalog: Catalog) -> Edit:
        edit, now = self.edit, _now()
        standing = standing_edit(catalog, edit.keyword, edit.id)
        _check_version(standing, self.version)
        if edit.until and edit.until <= now:
            raise RequestError(400, f"`until` is in the past: {edit.until.isoformat()}.")
        is_blocked = standing and standing.action == "block" and (standing.until or now) >= now
        if edit.action == "pin" and is_blocked:  # the pin would take the block's place in the topic
            raise RequestError(409, "The article is blocked there. Undo the block first.")
        # One spelling for each page, so that compaction sees one key.
        if standing:
            return replace(edit, keyword=standing.keyword, at=now)
        page = edit.keyword and live_keyword(catalog, edit.keyword).keyword
        return replace(edit, keyword=page, at=now)


def _check_version(current: Keyword | Edit | None, seen: str | None) -> None:
    if seen is not None and (current is None or seen not in ("*", version_of(current))):
        who = f" by {current.by}" if current and current.by else ""
        raise RequestError(412, f"It was changed{who} after you read it. Read it again.")


def _now() -> datetime:
    return datetime.now(UTC)
