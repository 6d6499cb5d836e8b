"""Puts a question to every worker, and sends every change through one of them."""

import asyncio
import io
from collections.abc import AsyncIterator
from functools import cache
from typing import Any, get_type_hints

import aiohttp
from aiohttp import web
from pydantic import ConfigDict, TypeAdapter

from sakuin.events import Edit, Keyword
from sakuin_stream.web.changes import Change
from sakuin_stream.web.errors import RequestError
from sakuin_stream.web.host import Host
from sakuin_stream.web.questions import Question

TIMEOUT = aiohttp.ClientTimeout(total=20, sock_connect=2)

_BINARY = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
_CALLS = {kind.__name__: kind for base in (Question, Change) for kind in base.__subclasses__()}


@cache
def _request_codec(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _reply_codec(kind: Any) -> TypeAdapter[Any]:
    if issubclass(kind, Change):
        return TypeAdapter(get_type_hints(kind.decide)["return"])
    answer = get_type_hints(kind.answer)["return"]
    return TypeAdapter(tuple[list[int], answer], config=_BINARY)  # type: ignore[valid-type]


class Peers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._one_change_at_a_time = asyncio.Lock()
        self._session: aiohttp.ClientSession

    async def connected(self, _: web.Application) -> AsyncIterator[None]:
        async with aiohttp.ClientSession(timeout=TIMEOUT) as self._session:
            yield

    async def ask[T](self, question: Question[T]) -> list[T]:
        calls = [self._call(*peer, question) for peer in self._host.peers().items()]
        replies = [reply for reply in await asyncio.gather(self._answer(question), *calls) if reply]
        shards = sorted(number for held, _ in replies for number in held)
        expected = self._host.shard_count
        if question.needs_every_shard and shards != list(range(expected)):
            raise RequestError(
                503,
                f"{len(shards)} of {expected} shards answered. Workers may be starting; if this "
                "lasts, check that each can reach the others' --advertise addresses.",
            )
        return [each for _, answer in replies for each in answer]

    async def change[R: (Keyword, Edit)](self, change: Change[R]) -> R:
        """The first worker by URL that answers decides, so that no two changes cross."""
        for url, key in sorted(self._host.peers().items()):
            record: R | None = await self._call(url, key, change) if url < self._host.url else None
            if record:
                await self._host.refresh_catalog()
                return record
        return await self._decide(change)

    async def serve(self, request: web.Request) -> web.Response:
        kind = _CALLS.get(request.match_info["call"])
        if kind is None:
            raise RequestError(404, "No such call. Are all workers on the same release?")
        # Not request.read(), whose limit is below that of an article.
        call = _request_codec(kind).validate_json(await request.content.read())
        reply = await (self._decide(call) if isinstance(call, Change) else self._answer(call))
        return web.json_response(body=_reply_codec(kind).dump_json(reply))

    async def _answer[T](self, question: Question[T]) -> tuple[list[int], list[T]]:
        host = self._host
        return await host.query(lambda held: (list(held.shards), question.answer(host, held)))

    async def _decide[R: (Keyword, Edit)](self, change: Change[R]) -> R:
        async with self._one_change_at_a_time:
            record = change.decide(await self._host.refresh_catalog())
            await self._host.produce(record)
            return record

    async def _call(self, url: str, key: str, call: Question[Any] | Change[Any]) -> Any:
        """The reply, or None if that worker is gone."""
        kind = type(call)
        try:
            async with self._session.post(
                f"{url.rstrip('/')}/internal/{kind.__name__}",
                data=io.BytesIO(_request_codec(kind).dump_json(call)),
                headers={"Authorization": f"Bearer {key}"},
                allow_redirects=False,
            ) as response:
                if response.status == 200:
                    return _reply_codec(kind).validate_json(await response.read())
                if response.status == 401:  # another process has its address now
                    return None
                raise RequestError(response.status, (await response.json())["error"])
        except aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError:
            return None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise RequestError(503, f"The worker at {url} did not answer. Try again.") from error
