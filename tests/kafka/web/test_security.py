import time

import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request

from sakuin_stream.web.errors import RequestError
from sakuin_stream.web.security import SESSION_SECONDS, Gate


def request(**headers):
    return make_mocked_request("GET", "/", {"Host": "localhost:6066", **headers})


def test_off_loopback_reads_need_the_token_whatever_the_host_header():
    Gate("secret", "key", on_loopback=True).check_token(request())
    gate = Gate("secret", "key", on_loopback=False)
    gate.check_token(request(Authorization="Bearer secret"))
    for headers in {}, {"Authorization": "Bearer key"}, {"Authorization": "Bearer 秘密"}:
        with pytest.raises(RequestError):
            gate.check_token(request(**headers))


def test_a_session_cannot_be_altered_and_ends(monkeypatch):
    gate, response = Gate("secret", "key", on_loopback=False), web.Response()
    gate.sign_in(request(), response, "desk: 夜勤")
    ((name, morsel),) = response.cookies.items()
    cookie = f"{name}={morsel.coded_value}"
    assert "secret" not in cookie
    assert gate.editor(request(Cookie=cookie)) == "desk: 夜勤"
    assert gate.editor(request(Cookie=cookie.replace("desk", "boss"))) is None
    assert Gate("changed", "key", on_loopback=False).editor(request(Cookie=cookie)) is None
    later = time.time() + SESSION_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert gate.editor(request(Cookie=cookie)) is None
