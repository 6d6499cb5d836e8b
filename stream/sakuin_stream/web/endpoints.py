"""Turns typed functions into JSON routes and an OpenAPI document, so the two cannot disagree."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any, get_type_hints

from aiohttp import web
from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from sakuin.events import to_json
from sakuin_stream.web.changes import version_of
from sakuin_stream.web.desk import DESK, Desk
from sakuin_stream.web.schemas import Failure

_PATH_PARAMETER = re.compile(r"{(\w+)}")


@dataclass(frozen=True)
class Call:
    request: web.Request

    @property
    def desk(self) -> Desk:
        return self.request.app[DESK]

    @property
    def version(self) -> str | None:
        """The version that the client last read."""
        header = self.request.headers.get("If-Match")
        return None if header is None else header.removeprefix("W/").strip('"')

    def author(self, named: str | None) -> str:
        return self.desk.gate.editor(self.request) or named or "api"


@dataclass(frozen=True)
class _Endpoint:
    method: str
    path: str
    status: int
    function: Callable[..., Awaitable[Any]]
    types: dict[str, Any]

    async def handle(self, request: web.Request) -> web.Response:
        arguments: dict[str, Any] = dict(request.match_info)
        if query := self.types.get("query"):
            arguments["query"] = query.model_validate(dict(request.query))
        if body := self.types.get("body"):
            arguments["body"] = body.model_validate_json(await request.read() or b"{}")
        result = await self.function(Call(request), **arguments)
        content = result if isinstance(result, bytes) else to_json(result)
        etag = version_of(content)
        known = {tag.value for tag in request.if_none_match or ()}
        if self.method == "GET" and known & {etag, "*"}:
            response = web.Response(status=304)
        else:
            response = web.json_response(body=content, status=self.status)
        response.etag = etag
        return response

    def described(self, schema_of: Callable[[Any], Any]) -> dict[str, Any]:
        def content(kind: Any) -> dict[str, Any]:
            return {"content": {"application/json": {"schema": schema_of(kind)}}}

        text = {"type": "string"}
        condition = "If-None-Match" if self.method == "GET" else "If-Match"
        parameters: list[dict[str, Any]] = [
            {"name": name, "in": "path", "required": True, "schema": text}
            for name in _PATH_PARAMETER.findall(self.path)
        ]
        query = self.types["query"].model_json_schema() if "query" in self.types else {}
        parameters += [
            {
                "name": name,
                "in": "query",
                "required": name in query.get("required", ()),
                "schema": s,
            }
            for name, s in query.get("properties", {}).items()
        ]
        operation: dict[str, Any] = {
            "operationId": self.function.__name__,
            "summary": self.function.__doc__,
            "parameters": [*parameters, {"name": condition, "in": "header", "schema": text}],
            "security": [{"token": []}],
            "responses": {
                str(self.status): {"description": "Done.", **content(self.types["return"])},
                "default": {"description": "What went wrong.", **content(Failure)},
            },
        }
        if self.method == "GET":
            operation["security"].append({})  # none is needed on loopback
            operation["responses"]["304"] = {"description": "The ETag still holds."}
        if "body" in self.types:
            operation["requestBody"] = {"required": True, **content(self.types["body"])}
        return operation


class Endpoints:
    """A function takes a Call, then path parameters, `query` and `body` by name."""

    def __init__(self) -> None:
        self._endpoints: list[_Endpoint] = []

    def route[F: Callable[..., Awaitable[Any]]](
        self, method: str, path: str, status: int = 200, returns: type | None = None
    ) -> Callable[[F], F]:
        """`returns` names the schema of a function that returns ready-made JSON."""

        def register(function: F) -> F:
            types = get_type_hints(function) | ({"return": returns} if returns else {})
            self._endpoints.append(_Endpoint(method, path, status, function, types))
            return function

        return register

    def routes(self) -> list[web.RouteDef]:
        routes = [web.get("/api/openapi.json", self._serve_document)]
        for each in self._endpoints:
            path = _PATH_PARAMETER.sub(r"{\1:.+}", each.path)  # ours may hold slashes and braces
            routes.append(web.route(each.method, path, each.handle))
        return routes

    @cached_property
    def document(self) -> dict[str, Any]:
        mode: JsonSchemaMode = "validation"
        kinds = [each.types.get(part) for each in self._endpoints for part in ("body", "return")]
        references, definitions = TypeAdapter.json_schemas(
            [(kind, mode, TypeAdapter(kind)) for kind in dict.fromkeys([*kinds, Failure]) if kind],
            ref_template="#/components/schemas/{model}",
        )
        paths: dict[str, dict[str, Any]] = {}
        for each in self._endpoints:
            operation = each.described(lambda kind: references[kind, mode])
            paths.setdefault(each.path, {})[each.method.lower()] = operation
        return {
            "openapi": "3.1.0",
            "info": {"title": "Sakuin", "version": version("sakuin")},
            "paths": paths,
            "components": {
                "schemas": definitions["$defs"],
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }

    async def _serve_document(self, _: web.Request) -> web.Response:
        return web.json_response(self.document)
