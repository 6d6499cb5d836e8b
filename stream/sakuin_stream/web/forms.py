"""The console's forms: signing in, and changes."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from aiohttp import web
from pydantic import Field
from yarl import URL

from sakuin.events import Keyword, parse_edit, parse_keyword
from sakuin_stream.web.changes import AmendKeyword, SetEdit, SetKeyword
from sakuin_stream.web.desk import DESK
from sakuin_stream.web.endpoints import Call
from sakuin_stream.web.rendering import link, render
from sakuin_stream.web.schemas import Parameters

routes = web.RouteTableDef()


class LoginForm(Parameters):
    name: str = Field(pattern=r"\S", max_length=100)
    token: str
    next: str = "/"


class KeywordForm(Parameters):
    keyword: str
    type: str = ""
    synonyms: str = ""
    version: str | None = None
    remove: bool = False


class EditForm(Parameters):
    id: str
    action: str
    keyword: str = ""
    days: int = Field(0, ge=0, le=36_500)
    version: str | None = None
    next: str = "/"


def keyword_from(fields: Mapping[str, Any], by: str | None = None) -> Keyword:
    form = KeywordForm.model_validate(dict(fields))
    synonyms = [line for line in form.synonyms.splitlines() if line.strip()]
    return parse_keyword(
        {"keyword": form.keyword, "type": form.type, "synonyms": synonyms, "by": by}
    )


@routes.get("/login")
async def login_page(request: web.Request) -> web.Response:
    return render(request, "login.html", next=request.query.get("next", "/"))


@routes.post("/login")
async def login(request: web.Request) -> web.Response:
    gate, form = request.app[DESK].gate, LoginForm.model_validate(dict(await request.post()))
    if not gate.is_token(form.token):
        return render(request, "login.html", 401, refused=True, name=form.name, next=form.next)
    response = see_other(_own_page(form.next))
    gate.sign_in(request, response, form.name.strip())
    return response


@routes.post("/logout")
async def logout(request: web.Request) -> web.Response:
    response = see_other("/")
    request.app[DESK].gate.sign_out(response)
    return response


@routes.post("/new")
@routes.post("/page")
async def save_keyword(request: web.Request) -> web.Response:
    fields, by, peers = await request.post(), Call(request).author(None), request.app[DESK].peers
    form = KeywordForm.model_validate(dict(fields))
    if form.remove:
        gone = await peers.change(AmendKeyword(form.keyword, by, form.version, delete=True))
        again = {"type": gone.type or "", "synonyms": "\n".join(gone.synonyms)}
        return see_other(link("/new", keyword=gone.keyword, **again, done="remove"))
    saved = await peers.change(SetKeyword(keyword_from(fields, by), form.version))
    return see_other(link("/page", keyword=saved.keyword, done="save"))


@routes.post("/edits")
async def edit(request: web.Request) -> web.Response:
    form = EditForm.model_validate(dict(await request.post()))
    until = datetime.now(UTC) + timedelta(days=form.days) if form.days else None
    fields = form.model_dump(include={"id", "action", "keyword"})
    record = parse_edit(fields | {"until": until, "by": Call(request).author(None)})
    await request.app[DESK].peers.change(SetEdit(record, form.version))
    notice = {"done": record.action, "done_keyword": form.keyword, "done_id": form.id}
    return see_other(_own_page(form.next).update_query(notice))


def see_other(location: URL | str) -> web.Response:
    return web.Response(status=303, headers={"Location": str(location)})


def _own_page(address: str) -> URL:
    """Only a path and query, so that a link cannot send an editor on to another site."""
    path, _, query = address.partition("?")
    return URL(f"{path}?{query}" if path.startswith("/") and path[1:].isalpha() else f"/?{query}")
