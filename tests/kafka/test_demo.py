"""`sakuin demo`, from start to end, on its own Kafka."""

import os
import pty
import re
import signal
import subprocess
import threading
import urllib.request
from contextlib import suppress

import psutil
import pytest

from sakuin_stream.demo.site import write_records
from tests.kafka.commands import SAKUIN, sakuin
from tests.kafka.workers import PATIENCE, until

DEMO = [*SAKUIN, "demo", "--web", "127.0.0.1:0"]


@pytest.fixture
def scratch(tmp_path):
    """The demo's temporary folder, in which all its child processes work."""
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def assert_nothing_is_left(scratch):
    assert [p for p in psutil.process_iter(["cwd"]) if str(scratch) in (p.info["cwd"] or "")] == []
    assert list(scratch.iterdir()) == []


@pytest.mark.usefixtures("jars")
def test_piped_it_ends_by_itself_and_touches_nothing_of_the_users(tmp_path, scratch):
    mine = tmp_path / "sakuin-demo" / "articles.jsonl"
    mine.parent.mkdir()
    mine.write_text("mine")
    (tmp_path / "sakuin.toml").write_text('prefix = "production"')
    env = os.environ | {"TMPDIR": str(scratch), "SAKUIN_PREFIX": "production"}
    done = subprocess.run(DEMO, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")

    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"オプジーボ article, on the 肺がん page +0\.\d+ +unlisted", done.stdout)
    assert re.search(r"オプジーボ.* → .*肺がん #\d+ \(similar\)", done.stdout)
    assert re.search(r"Web講演会】喘息.* → 喘息 #\d+\n", done.stdout)
    assert mine.read_text() == "mine"
    written = {path.name for path in (tmp_path / "sakuin-demo-2").iterdir()}
    assert {"articles.jsonl", "model", "listings.jsonl"} <= written
    assert_nothing_is_left(scratch)


@pytest.mark.usefixtures("jars")
def test_at_a_terminal_it_serves_the_users_own_files_until_ctrl_c(sample, tmp_path, scratch):
    write_records(sample.articles[:51], tmp_path / "mine.jsonl")
    (tmp_path / "keywords.txt").write_text("糖尿病\n喘息\n肺がん\n", "utf-8")
    opened = tmp_path / "opened"
    browser = f"sh -c 'echo $0 > {opened}' %s"
    env = os.environ | {"TMPDIR": str(scratch), "BROWSER": browser, "TERM": "xterm"}
    ours, theirs = pty.openpty()
    command = [*DEMO, "--articles", "mine.jsonl", "--keywords", "keywords.txt"]
    demo = subprocess.Popen(command, cwd=tmp_path, env=env, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = bytearray()

    def watch():
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                screen.extend(chunk)

    threading.Thread(target=watch, daemon=True).start()
    try:
        until(lambda: b"the last article" in screen or demo.poll() is not None, "the stream's end")
        assert demo.poll() is None, screen.decode()
        assert sample.articles[50].title[:8].encode() in screen
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(opened.read_text().strip()) as console:
            assert "糖尿病" in console.read().decode()
        demo.send_signal(signal.SIGINT)
        assert demo.wait(PATIENCE) == 0
    finally:
        demo.kill()
    assert_nothing_is_left(scratch)


def test_articles_without_keywords_are_refused(tmp_path):
    done = sakuin("demo", "--articles", "a.jsonl", "--folder", tmp_path / "demo", check=False)
    assert "--keywords" in done.stderr
    assert not (tmp_path / "demo").exists()
