import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sakuin_stream.kafka import KafkaUnavailableError, free_port
from sakuin_stream.kafka.jars import cache_folder, fetch_jars


@pytest.fixture
def mirror(jars, tmp_path, monkeypatch):
    """An empty cache, and a Maven mirror on loopback. Returns the files that it serves."""
    files = {jar.name: jar.read_bytes() for jar in jars}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path.rpartition("/")[2])
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("SAKUIN_CACHE", str(tmp_path))
        monkeypatch.setenv("SAKUIN_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield files
        server.shutdown()


def test_concurrent_starts_share_one_whole_cache(mirror):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: fetch_jars(), range(2))
    assert first == second
    assert {path.name: path.read_bytes() for path in cache_folder().iterdir()} == mirror

    mirror.clear()
    assert fetch_jars() == first


def test_a_truncated_jar_never_enters_the_cache(mirror):
    name = next(iter(mirror))
    mirror[name] = mirror[name][:1000]
    with pytest.raises(KafkaUnavailableError, match="checksum"):
        fetch_jars()
    assert not (cache_folder() / name).exists()


def test_no_network_says_why_and_what_to_do(mirror, monkeypatch):
    monkeypatch.setenv("SAKUIN_MAVEN_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(KafkaUnavailableError, match=r"(?s)refused.*SAKUIN_MAVEN_MIRROR"):
        fetch_jars()
