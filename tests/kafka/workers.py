"""Running `sakuin worker` as a process of its own, and watching it from outside."""

import contextlib
import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import orjson
import psutil
from prometheus_client.parser import text_string_to_metric_families

from sakuin_stream.worker.status import wait_until_caught_up
from tests.kafka.commands import SAKUIN, on

PATIENCE = 180

_loopback = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(condition, what="the condition", timeout=PATIENCE):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.03)
    return value


class WorkerProcess:
    """Starts on entering a `with` block. It can be stopped and started again on the same state.

    `options` go on its command line. `preamble` is Python that runs in the process first.
    """

    def __init__(
        self, cluster, model_dir, state, *options, command="worker", env=None, preamble=None
    ):
        self.cluster, self.state = cluster, Path(state)
        self.log_path = self.state.with_name(self.state.name + ".log")
        program = SAKUIN
        if preamble:
            script = f"{preamble}\nfrom sakuin_stream.cli import main\nmain()"
            program = [sys.executable, "-c", script]
        self.command = [
            *(*program, command, *on(cluster), "--partitions", cluster.partitions),
            *("--model", model_dir, "--state", self.state, "--web", "127.0.0.1:0", *options),
        ]
        self.env = os.environ | (env or {})
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, kind, *_):
        self.kill()
        if kind:
            print(self.log()[-8000:], file=sys.stderr)

    def start(self):
        self.log_path.parent.mkdir(parents=True, exist_ok=True)
        with self.log_path.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                list(map(str, self.command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.env,
            )
        return self

    @property
    def running(self):
        return self.process.poll() is None

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def log(self):
        """Everything that it has written since its last start."""
        return self.log_path.read_bytes()[self._log_start :].decode(errors="replace")

    def events(self, message):
        """The log entries that begin with `message`."""
        lines = self.log().split("\n")[:-1]
        entries = (orjson.loads(line) for line in lines if line.startswith("{"))
        return [entry for entry in entries if entry["message"].startswith(message)]

    def wait_for(self, message):
        until(lambda: self.events(message) or not self.running, f"the log to say {message!r}")
        assert self.events(message), self.log()
        return self.events(message)[-1]

    @property
    def url(self):
        return self.wait_for("Serving")["url"]

    @property
    def token(self):
        self.wait_for("Serving")
        return self.env.get("SAKUIN_TOKEN") or (self.state / "token").read_text().strip()

    def get(self, path):
        """The status and the text."""
        try:
            with _loopback.open(self.url + path, timeout=PATIENCE) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.status, error.read().decode()

    def metric(self, name):
        """Summed over its labels."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        return sum(s.value for family in families for s in family.samples if s.name == name)

    def cpu_seconds(self):
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    def wait_ready(self):
        self.wait_for("Ready")
        until(lambda: self.get("/readyz")[0] == 200, "/readyz")
        return self

    def wait_caught_up(self, timeout=PATIENCE):
        """Wait until the listings reflect all that has been sent."""
        self.wait_for("Starting")
        deadline, patience = time.monotonic() + timeout, 10
        while True:
            with contextlib.suppress(TimeoutError):
                wait_until_caught_up(self.cluster, min(patience, deadline - time.monotonic()))
                return self
            assert self.running, self.log()
            assert time.monotonic() < deadline, "The worker has not caught up"
            patience *= 2
