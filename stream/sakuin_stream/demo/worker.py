"""`sakuin worker` as a child process that cannot outlive the demo."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sakuin.errors import SakuinError
from sakuin_stream.kafka import Cluster, guardian
from sakuin_stream.worker.status import read_status, wait_until_caught_up

_CHECK_SECONDS = 5


@dataclass(frozen=True, slots=True)
class ChildWorker:
    cluster: Cluster
    process: subprocess.Popen[bytes]
    state: Path
    log: Path

    def check(self) -> None:
        if self.process.poll() is not None:
            last = self.log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            cause = last.removeprefix("Error: ") or "it left no message."
            raise SakuinError(f"The worker stopped: {cause}\nIts log is {self.log}.")

    def catch_up(self) -> None:
        """Wait until the listings reflect all that has been sent."""
        while True:
            self.check()
            with suppress(TimeoutError):
                return wait_until_caught_up(self.cluster, _CHECK_SECONDS)

    def url(self) -> str | None:
        """Of the console, unless that is off."""
        return next((w.url for each in read_status(self.cluster) for w in each.workers), None)

    def token(self) -> str:
        return (self.state / "token").read_text("utf-8").strip()


@contextmanager
def child_worker(
    cluster: Cluster, model: Path, log: Path, web: str | None
) -> Iterator[ChildWorker]:
    command = [sys.executable, "-m", "sakuin_stream", "worker", "--state", "state"]
    command += ["--broker", cluster.connection.broker, "--partitions", str(cluster.partitions)]
    command += ["--model", str(model.absolute()), *(["--web", web] if web else [])]
    # The user's SAKUIN_* variables and sakuin.toml describe their real cluster, not this one.
    environment = {name: v for name, v in os.environ.items() if not name.startswith("SAKUIN_")}
    with TemporaryDirectory(prefix="sakuin-worker-") as home, log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", guardian.__file__, *command],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=home,
            env=environment,
            start_new_session=True,
        )
        try:
            yield ChildWorker(cluster, process, Path(home, "state"), log)
        finally:
            process.communicate(b"!")  # killed outright, since its state goes with it
