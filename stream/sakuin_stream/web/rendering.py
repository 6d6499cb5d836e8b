"""HTML from templates, in the reader's language. Every value is escaped."""

import re
import tomllib
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

import jinja2
from aiohttp import web

from sakuin_stream.web.changes import standing_edit, version_of
from sakuin_stream.web.desk import DESK

LANGUAGES = ("en", "ja")
MESSAGES: dict[str, list[str]] = tomllib.loads(
    files(__package__).joinpath("messages.toml").read_text("utf-8")
)

_LANGUAGE_COOKIE = "sakuin_language"
_NOTICE_PARAMETERS = ("done", "done_keyword", "done_id")


def link(path: str, **parameters: object) -> str:
    """Users' text goes in the query: a browser would rewrite a path that holds `..`."""
    return f"{path}?{urlencode(parameters)}"


def _is_web_address(url: str | None) -> bool:
    return bool(url and re.match("https?://", url, re.IGNORECASE))


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["link"] = link
_templates.filters["version"] = version_of
_templates.tests["web_address"] = _is_web_address


def render(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    desk, query, language = request.app[DESK], request.query, _language(request)

    def translate(message: str, default: str | None = None, **parts: object) -> str:
        if default and message not in MESSAGES:
            return default
        return MESSAGES[message][LANGUAGES.index(language)].format(**parts)

    here = request.rel_url.without_query_params(*_NOTICE_PARAMETERS, "lang")
    html = _templates.get_template(template).render(
        t=translate,
        language=language,
        here=here if request.method == "GET" else here.with_path("/"),
        editor=desk.gate.editor(request),
        done=query["done"] if f"done_{query.get('done')}" in MESSAGES else None,
        undoable=standing_edit(
            desk.host.catalog, query.get("done_keyword"), query.get("done_id", "")
        ),
        **values,
    )
    response = web.Response(text=html, status=status, content_type="text/html")
    if "lang" in query:
        response.set_cookie(_LANGUAGE_COOKIE, language, max_age=365 * 24 * 3600, samesite="Lax")
    return response


def _language(request: web.Request) -> str:
    accepted = re.findall(r"\b[a-z]{2}\b", request.headers.get("Accept-Language", ""))
    wishes = request.query.get("lang"), request.cookies.get(_LANGUAGE_COOKIE), *accepted
    return next((wish for wish in wishes if wish in LANGUAGES), LANGUAGES[0])
