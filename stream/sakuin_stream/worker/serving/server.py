"""The worker's web server: three probes of its own, and the console and API mounted beside them."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sakuin.errors import ConfigError
from sakuin_stream.web import mount
from sakuin_stream.worker.serving.access import Access, stored_token
from sakuin_stream.worker.serving.published import PublishedPages
from sakuin_stream.worker.worker import Worker

log = logging.getLogger(__name__)

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 6066


def bind(address: str | None) -> socket.socket | None:
    """Listen on HOST:PORT, on a port of loopback, on nothing (`off`), or on the default."""
    if address is None:
        try:
            return socket.create_server((LOOPBACK, DEFAULT_PORT))
        except OSError:  # a second worker on this machine
            return socket.create_server((LOOPBACK, 0))
    if address.lower() == "off":
        return None
    host, _, port = address.rpartition(":")
    host = host.strip("[]") or LOOPBACK
    if not port.isdecimal() or int(port) > 65535:
        raise ConfigError(f"--web takes HOST:PORT, such as {LOOPBACK}:6066, or off: {address!r}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, int(port)), family=family)
    except OSError as error:
        raise ConfigError(f"Cannot listen on {address}: {error.strerror}. Change --web.") from None


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def serve(
    worker: Worker, listener: socket.socket, tasks: asyncio.TaskGroup
) -> AsyncIterator[None]:
    config = worker.context.config
    worker.url = (config.advertise or _url_of(listener)).rstrip("/")
    token_file = None if config.token else config.state / "token"
    pages = PublishedPages(worker.context, tasks)
    access = Access(
        worker,
        pages,
        token=config.token or stored_token(config.state / "token"),
        on_loopback=ip_address(listener.getsockname()[0]).is_loopback,
    )
    app = web.Application()
    app.add_routes(_probes(worker))
    mount(app, access)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        log.info("Serving the console", extra={"url": worker.url, "token_file": token_file})
        yield
    finally:
        await runner.cleanup()
        pages.close()


def _probes(worker: Worker) -> list[web.RouteDef]:
    async def metrics(request: web.Request) -> web.Response:
        body = generate_latest(worker.context.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def healthz(request: web.Request) -> web.Response:
        problem = worker.problem
        return web.Response(text=f"{problem or 'ok'}\n", status=503 if problem else 200)

    async def readyz(request: web.Request) -> web.Response:
        if worker.ready:
            return web.Response(text="ok\n")
        return web.Response(text=f"{worker.problem or 'catching up'}\n", status=503)

    return [web.get(f"/{probe.__name__}", probe) for probe in (metrics, healthz, readyz)]
