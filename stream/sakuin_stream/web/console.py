"""The console's pages."""

from dataclasses import dataclass

from aiohttp import web

from sakuin.events import Keyword, Listing, parse_listing
from sakuin.text import keyword_key
from sakuin_stream.web import questions, schemas
from sakuin_stream.web.changes import version_of
from sakuin_stream.web.desk import DESK, Desk
from sakuin_stream.web.excerpts import Excerpt, marked_body
from sakuin_stream.web.forms import keyword_from
from sakuin_stream.web.plots import plot
from sakuin_stream.web.rendering import render

ITEMS_SHOWN = 20
EDITS_SHOWN = 30

routes = web.RouteTableDef()


class PageQuery(schemas.Parameters):
    keyword: str
    offset: schemas.Offset = 0


@dataclass(frozen=True)
class Found:
    listing: Listing
    excerpts: dict[str, Excerpt]


@routes.get("/")
async def keywords(request: web.Request) -> web.Response:
    query = schemas.KeywordsQuery.model_validate(dict(request.query))
    found = await request.app[DESK].keywords(query.q, query.offset, query.limit)
    return render(request, "keywords.html", found=found, q=query.q)


@routes.get("/page")
async def page(request: web.Request) -> web.Response:
    desk, query = request.app[DESK], PageQuery.model_validate(dict(request.query))
    keyword = desk.keyword(query.keyword)
    version = await _page_version(desk, query.keyword)
    items = parse_listing(await desk.listing(query.keyword)).items
    shown = items[query.offset : query.offset + ITEMS_SHOWN]
    edits = desk.edits(query.keyword)[:EDITS_SHOWN]
    titles = dict(await desk.peers.ask(questions.Titles([edit.id for edit in edits])))
    return render(
        request,
        "page.html",
        keyword=keyword,
        page_version=version,
        shown=shown,
        excerpts=await desk.excerpts(keyword, [item.id for item in shown]),
        offset=query.offset,
        size=ITEMS_SHOWN,
        total=len(items),
        edits=edits,
        titles=titles,
    )


@routes.get("/page/version")
async def page_version(request: web.Request) -> web.Response:
    query = PageQuery.model_validate(dict(request.query))
    return web.Response(text=await _page_version(request.app[DESK], query.keyword))


@routes.get("/search")
async def search(request: web.Request) -> web.Response:
    desk, query = request.app[DESK], schemas.SearchQuery.model_validate(dict(request.query))
    phrase = desk.phrase(query.q)
    found = await _with_excerpts(desk, phrase, await desk.search(phrase, query.limit))
    is_keyword = keyword_key(query.q) in desk.host.catalog.keywords
    return render(request, "search.html", phrase=query.q, found=found, is_keyword=is_keyword)


@routes.get("/new")
async def preview(request: web.Request) -> web.Response:
    if not request.query.get("keyword"):
        return render(request, "new.html", keyword=Keyword(""), found=None)
    desk, keyword = request.app[DESK], keyword_from(request.query)
    found = await _with_excerpts(desk, keyword, await desk.preview(keyword, ITEMS_SHOWN))
    return render(request, "new.html", keyword=keyword, found=found)


@routes.get("/article")
async def article(request: web.Request) -> web.Response:
    desk, article_id = request.app[DESK], request.query.get("id", "")
    found = await desk.article(article_id)
    mentioned = [desk.phrase(tag.keyword) for tag in found.tags]
    return render(
        request,
        "article.html",
        article=found.article,
        body=await desk.host.query(lambda _: marked_body(found.article, mentioned)),
        tags=found.tags,
        related=await desk.related(article_id, schemas.RelatedQuery().limit),
        edits=desk.edits(article_id=article_id),
    )


@routes.get("/explain")
async def explain(request: web.Request) -> web.Response:
    desk, query = request.app[DESK], schemas.ExplainQuery.model_validate(dict(request.query))
    return render(
        request,
        "explain.html",
        keyword=desk.keyword(query.keyword),
        article=(await desk.article(query.id)).article,
        explanation=await desk.explain(query.keyword, query.id),
    )


@routes.get("/rejects")
async def rejects(request: web.Request) -> web.Response:
    return render(request, "rejects.html", rejects=await request.app[DESK].host.rejects())


@routes.get("/status")
async def status(request: web.Request) -> web.Response:
    desk = request.app[DESK]
    workers = await desk.peers.ask(questions.State())
    histories = [worker.samples for worker in workers]
    totals = {
        "articles": f"{sum(worker.articles for worker in workers):,}",
        "keywords": f"{len(desk.host.catalog.keywords):,}",
        "workers": len(workers),
        "model": desk.host.model.id[:12],
    }
    plots = {
        "throughput": plot(histories, lambda sample: sample.articles_per_second),
        "lag": plot(histories, lambda sample: sample.lag),
    }
    return render(request, "status.html", totals=totals, plots=plots)


async def _with_excerpts(desk: Desk, keyword: Keyword, listing: Listing) -> Found:
    return Found(listing, await desk.excerpts(keyword, [item.id for item in listing.items]))


async def _page_version(desk: Desk, name: str) -> str:
    edits = "".join(map(version_of, desk.edits(name)[:EDITS_SHOWN]))
    return version_of(await desk.listing(name) + edits.encode())
