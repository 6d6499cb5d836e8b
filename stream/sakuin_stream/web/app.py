"""Puts the API and the console on the worker's server, behind one guard."""

import logging
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from sakuin.errors import DataError, SakuinError
from sakuin_stream.web import console, forms, security
from sakuin_stream.web.api import api
from sakuin_stream.web.desk import DESK, Desk
from sakuin_stream.web.errors import RequestError
from sakuin_stream.web.host import Host
from sakuin_stream.web.rendering import MESSAGES, render

_log = logging.getLogger(__name__)

_PROBES = ("/healthz", "/readyz", "/metrics")
_JSON_PATHS = ("/api/", "/internal/")


def mount(app: web.Application, host: Host) -> None:
    app[DESK] = desk = Desk(host)
    app.middlewares.append(_guard)
    app.cleanup_ctx.append(desk.peers.connected)
    app.add_routes([*api.routes(), *console.routes, *forms.routes])
    app.router.add_post("/internal/{call}", desk.peers.serve)
    app.router.add_static("/static", Path(__file__).with_name("static"))


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path in _PROBES:
        return await handler(request)
    gate = request.app[DESK].gate
    try:
        gate.check_origin(request)
        if request.path.startswith("/internal/"):
            gate.check_peer(request)
        elif request.path not in ("/login", "/logout") and not request.path.startswith("/static/"):
            gate.check_token(request)
        response = await handler(request)
    except Exception as error:
        response = _failure(request, _as_request_error(request, error))
    response.headers.update(security.HEADERS)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def _as_request_error(request: web.Request, error: Exception) -> RequestError:
    match error:
        case RequestError():
            return error
        case ValidationError():
            faults = ((".".join(map(str, e["loc"])) or "body", e["msg"]) for e in error.errors())
            return RequestError(400, " ".join(f"{place}: {cause}." for place, cause in faults))
        case DataError():
            return RequestError(400, f"{str(error).removesuffix('.')}.")
        case SakuinError():
            return RequestError(503, str(error))
        case web.HTTPException():
            return RequestError(error.status, f"{error.reason}.")
    _log.error("%s %r failed", request.method, request.path, exc_info=error)
    return RequestError(500, "The worker's log has the details.")


def _failure(request: web.Request, error: RequestError) -> web.Response:
    if request.path.startswith(_JSON_PATHS):
        challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
        return web.json_response({"error": str(error)}, status=error.status, headers=challenge)
    if error.status == 401:
        back = request.rel_url if request.method == "GET" else "/"
        return render(request, "login.html", 401, next=back)
    heading = f"error_{error.status.value}"
    heading = heading if heading in MESSAGES else "error"
    return render(request, "error.html", error.status, heading=heading, detail=str(error))
