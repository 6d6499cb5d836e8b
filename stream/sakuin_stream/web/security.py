"""Who may read and write.

Writes need the token. So do reads, unless the worker listens on loopback and is asked by a
loopback name: a site that points its own name at 127.0.0.1, or a proxy, does not get in.
"""

import hashlib
import hmac
import ipaddress
import time
from urllib.parse import quote, unquote, urlsplit

from aiohttp import web

from sakuin_stream.web.errors import RequestError

SESSION_SECONDS = 7 * 24 * 3600

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_SAFE_METHODS = ("GET", "HEAD")


class Gate:
    def __init__(self, token: str, peer_key: str, on_loopback: bool) -> None:
        self._token, self._peer_key = token.encode(), peer_key.encode()
        self._on_loopback = on_loopback
        # Browsers share cookies between ports, so each deployment's has a name of its own.
        self._cookie = "sakuin_" + self._sign("cookie name")[:8]

    def check_origin(self, request: web.Request) -> None:
        """Another site may link to us, and nothing else."""
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        is_link = request.headers.get("Sec-Fetch-Dest") == "document"
        if site is None:
            allowed = origin is None or origin.partition("://")[2] == request.host
        else:
            allowed = site in ("same-origin", "none") or (is_link and request.method == "GET")
        if not allowed:
            raise RequestError(403, "This request came from another site's page.")

    def check_token(self, request: web.Request) -> None:
        if request.method in _SAFE_METHODS and self._is_local(request):
            return
        if not self.is_token(_bearer(request)) and self.editor(request) is None:
            raise RequestError(401, "Send the worker's token as `Authorization: Bearer TOKEN`.")

    def check_peer(self, request: web.Request) -> None:
        if not _equal(_bearer(request), self._peer_key):
            raise RequestError(401, "Only workers may call this.")

    def is_token(self, offered: str) -> bool:
        return _equal(offered, self._token)

    def editor(self, request: web.Request) -> str | None:
        """The name under which this browser signed in."""
        claim, _, signature = request.cookies.get(self._cookie, "").rpartition(":")
        if not _equal(signature, self._sign(claim).encode()):
            return None
        expiry, _, name = claim.partition(":")
        return unquote(name) if time.time() < int(expiry) else None

    def sign_in(self, request: web.Request, response: web.StreamResponse, name: str) -> None:
        """The cookie holds a signed name and expiry, not the token."""
        claim = f"{int(time.time()) + SESSION_SECONDS}:{quote(name, safe='')}"
        response.set_cookie(
            self._cookie,
            f"{claim}:{self._sign(claim)}",
            max_age=SESSION_SECONDS,
            httponly=True,
            samesite="Lax",
            secure=request.headers.get("Origin", "").startswith("https:"),
        )

    def sign_out(self, response: web.StreamResponse) -> None:
        response.del_cookie(self._cookie)

    def _sign(self, text: str) -> str:
        return hmac.new(self._token, text.encode(errors="replace"), hashlib.sha256).hexdigest()

    def _is_local(self, request: web.Request) -> bool:
        proxied = any(header in request.headers for header in _PROXY_HEADERS)
        return self._on_loopback and not proxied and _names_loopback(request.host)


def _bearer(request: web.Request) -> str:
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    return offered if scheme.lower() == "bearer" else ""


def _equal(offered: str, secret: bytes) -> bool:
    return hmac.compare_digest(offered.strip().encode(errors="replace"), secret)


def _names_loopback(host: str) -> bool:
    try:
        name = urlsplit("//" + host).hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
