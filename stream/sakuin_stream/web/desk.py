"""Everything that can be read, for the API and the console alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from aiohttp import web

from sakuin.events import Edit, Item, Keyword, Listing, parse_keyword, to_json
from sakuin.index import queries
from sakuin.index.explanation import Explanation
from sakuin.index.matches import Match
from sakuin.text import keyword_key
from sakuin_stream.web import questions
from sakuin_stream.web.changes import live_keyword
from sakuin_stream.web.errors import RequestError
from sakuin_stream.web.excerpts import Excerpt
from sakuin_stream.web.host import Host, Published
from sakuin_stream.web.peers import Peers
from sakuin_stream.web.security import Gate


@dataclass(frozen=True)
class KeywordSummary:
    keyword: str
    type: str | None
    synonyms: tuple[str, ...]
    by: str | None
    at: datetime | None
    size: int
    changed_at: datetime | None


@dataclass(frozen=True)
class KeywordPage:
    keywords: list[KeywordSummary]
    total: int
    offset: int
    limit: int


class Desk:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.peers = Peers(host)
        self.gate = Gate(host.token, host.peer_key, host.on_loopback)
        self._searched: tuple[Mapping[str, Keyword], list[str]] = {}, []

    def keyword(self, name: str) -> Keyword:
        return live_keyword(self.host.catalog, name)

    def phrase(self, text: str) -> Keyword:
        """A live keyword brings its synonyms along."""
        if not keyword_key(text):
            raise RequestError(400, "There is nothing to search for. Give a word or a phrase.")
        keyword = parse_keyword(text)
        return self.host.catalog.keywords.get(keyword_key(keyword.keyword), keyword)

    async def listing(self, name: str) -> bytes:
        """As it stands in the topic."""
        keyword = self.keyword(name)
        if published := await self.host.published(keyword_key(name)):
            return published.value
        return to_json(Listing(keyword=keyword.keyword, model=self.host.model.id, items=()))

    async def keywords(self, query: str, offset: int, limit: int) -> KeywordPage:
        keywords = self.host.catalog.keywords
        keys = self._matching(keywords, keyword_key(query)) if query else list(keywords)
        shown = [
            _summary(keywords[key], await self.host.published(key))
            for key in keys[offset : offset + limit]
        ]
        return KeywordPage(shown, len(keys), offset, limit)

    def edits(self, keyword: str | None = None, article_id: str | None = None) -> list[Edit]:
        """Those in force, the latest first. A keyword's include those made for every page."""
        now = self.host.now()
        edits = self.host.catalog.edits
        pages = (None, keyword_key(keyword)) if keyword else edits
        found = [
            edit
            for page in pages
            for edit in edits.get(page, {}).values()
            if article_id in (None, edit.id) and (edit.until is None or now < edit.until)
        ]
        return sorted(found, key=lambda edit: -edit.at.timestamp() if edit.at else 0)

    async def preview(self, keyword: Keyword, limit: int) -> Listing:
        """The top of the page that this keyword would have."""
        matches = await self.peers.ask(questions.Search(keyword, limit))
        items = self._order(matches, limit, keyword_key(keyword.keyword))
        return Listing(keyword=keyword.keyword, model=self.host.model.id, items=items)

    async def search(self, keyword: Keyword, limit: int) -> Listing:
        """Its preview, or if that is empty, what the nearest wording finds."""
        listing, host = await self.preview(keyword, limit), self.host
        if listing.items:
            return listing
        other = await host.query(
            lambda _: queries.rephrase(host.model, host.catalog, keyword.keyword)
        )
        items = (await self.preview(other, limit)).items if other else ()
        return replace(listing, items=tuple(replace(item, reason="similar") for item in items))

    async def article(self, article_id: str) -> questions.TaggedArticle:
        for found in await self.peers.ask(questions.Find(article_id)):
            return found
        raise RequestError(404, f"No article has the id {article_id[:100]!r}.")

    async def related(self, article_id: str, limit: int) -> tuple[Item, ...]:
        found = await self.article(article_id)
        return self._order(await self.peers.ask(questions.Related(found.article, limit)), limit)

    async def explain(self, name: str, article_id: str) -> Explanation:
        keyword, found = self.keyword(name), await self.article(article_id)
        question = questions.Explain(keyword_key(name), keyword, found.article)
        for explanation in await self.peers.ask(question):
            return explanation
        raise RequestError(503, "No worker holds that page just now. Try again.")

    async def excerpts(self, keyword: Keyword, ids: Sequence[str]) -> dict[str, Excerpt]:
        """Asked a few at a time, so that indexing and other queries get their turns."""
        found: list[Excerpt] = []
        for start in range(0, len(ids), 8):
            found += await self.peers.ask(questions.Excerpts(keyword, list(ids[start : start + 8])))
        return {excerpt.id: excerpt for excerpt in found}

    def _order(self, matches: list[Match], limit: int, key: str | None = None) -> tuple[Item, ...]:
        host = self.host
        return queries.order(matches, host.catalog, host.settings, host.now(), limit, key)

    def _matching(self, keywords: Mapping[str, Keyword], query: str) -> list[str]:
        """Keys that hold the query in their name or a synonym; those that start with it first."""
        if self._searched[0] is not keywords:
            names = ((key, *map(keyword_key, each.synonyms)) for key, each in keywords.items())
            self._searched = keywords, ["\n".join(each) for each in names]
        keys = (key for key, text in zip(keywords, self._searched[1], strict=True) if query in text)
        return sorted(keys, key=lambda key: not key.startswith(query))


DESK = web.AppKey("desk", Desk)


def _summary(keyword: Keyword, page: Published | None) -> KeywordSummary:
    described = keyword.keyword, keyword.type, keyword.synonyms, keyword.by, keyword.at
    if page is None:
        return KeywordSummary(*described, 0, None)
    size = page.value.count(b'{"id":')  # inside a string, the quotes would be escaped
    return KeywordSummary(*described, size, page.at)
