"""The JSON API. A handler's docstring and annotations are its entry in the OpenAPI document."""

from sakuin.events import Edit, Keyword, Listing, parse_edit, parse_keyword
from sakuin.index.explanation import Explanation
from sakuin_stream.web import schemas
from sakuin_stream.web.changes import AmendKeyword, SetEdit, SetKeyword
from sakuin_stream.web.desk import KeywordPage
from sakuin_stream.web.endpoints import Call, Endpoints
from sakuin_stream.web.questions import TaggedArticle

api = Endpoints()


@api.route("GET", "/api/listings/{keyword}", returns=Listing)
async def listing(call: Call, keyword: str) -> bytes:
    """A keyword's page, exactly as it stands in the listings topic."""
    return await call.desk.listing(keyword)


@api.route("GET", "/api/search")
async def search(call: Call, query: schemas.SearchQuery) -> Listing:
    """A listing for any phrase. No keyword is made."""
    return await call.desk.search(call.desk.phrase(query.q), query.limit)


@api.route("GET", "/api/articles/{id}/related")
async def related(call: Call, id: str, query: schemas.RelatedQuery) -> schemas.RelatedArticles:
    """The articles most like this one."""
    return schemas.RelatedArticles(id, await call.desk.related(id, query.limit))


@api.route("GET", "/api/articles/{id}")
async def article(call: Call, id: str) -> TaggedArticle:
    """An article as it is indexed, with its tags."""
    return await call.desk.article(id)


@api.route("GET", "/api/explain")
async def explain(call: Call, query: schemas.ExplainQuery) -> Explanation:
    """Why an article is on a page, or at which step it fell out."""
    return await call.desk.explain(query.keyword, query.id)


@api.route("GET", "/api/keywords")
async def keywords(call: Call, query: schemas.KeywordsQuery) -> KeywordPage:
    """The keywords, each with its page's size and last change."""
    return await call.desk.keywords(query.q, query.offset, query.limit)


@api.route("POST", "/api/keywords", status=201)
async def add_keyword(call: Call, body: schemas.NewKeyword) -> Keyword:
    """Add a keyword. 409 if it exists."""
    record = parse_keyword(body.model_dump() | {"by": call.author(body.by)})
    return await call.desk.peers.change(SetKeyword(record))


@api.route("GET", "/api/keywords/{keyword}")
async def keyword(call: Call, keyword: str) -> Keyword:
    """One keyword. Its ETag is what If-Match takes."""
    return call.desk.keyword(keyword)


@api.route("PUT", "/api/keywords/{keyword}")
async def put_keyword(call: Call, keyword: str, body: schemas.Definition) -> Keyword:
    """Add a keyword, or with If-Match, replace its type and synonyms."""
    record = parse_keyword(body.model_dump() | {"keyword": keyword, "by": call.author(body.by)})
    return await call.desk.peers.change(SetKeyword(record, call.version))


@api.route("PATCH", "/api/keywords/{keyword}")
async def amend_keyword(call: Call, keyword: str, body: schemas.Amendment) -> Keyword:
    """Add or remove synonyms, or set the type, and leave the rest as it is."""
    fields = body.model_dump(exclude={"by"})
    change = AmendKeyword(keyword, call.author(body.by), call.version, **fields)
    return await call.desk.peers.change(change)


@api.route("DELETE", "/api/keywords/{keyword}")
async def remove_keyword(call: Call, keyword: str, query: schemas.ByQuery) -> Keyword:
    """Remove a keyword and its page."""
    change = AmendKeyword(keyword, call.author(query.by), call.version, delete=True)
    return await call.desk.peers.change(change)


@api.route("GET", "/api/edits")
async def edits(call: Call, query: schemas.EditsQuery) -> schemas.Edits:
    """The pins and blocks in force, the latest first."""
    return schemas.Edits(call.desk.edits(query.keyword, query.id))


@api.route("POST", "/api/edits")
async def edit(call: Call, body: schemas.NewEdit) -> Edit:
    """Pin or block an article, on one page or on all; or clear that. A block beats a pin."""
    record = parse_edit(body.model_dump() | {"by": call.author(body.by)})
    return await call.desk.peers.change(SetEdit(record, call.version))
