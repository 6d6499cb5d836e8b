"""Sakuin's commands as child processes, with what they cost."""

import os
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from tests.kafka.commands import SAKUIN
from tests.kafka.workers import WorkerProcess

IDLE_SECONDS, IDLE_SHARE = 2, 0.08
DAY = 86_400


@dataclass(frozen=True)
class Cost:
    """Seconds, and peak resident bytes. Child processes are included."""

    cpu: float
    clock: float
    memory: int


class PeakMemory(threading.Thread):
    """Samples a process until it ends. The kernel's own peak would count the parent's memory."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self._process, self.bytes = psutil.Process(pid), 0
        self.start()

    def run(self):
        while self._process.is_running():
            with suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                self.bytes = max(self.bytes, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)


def measure(*arguments):
    """Run a command to its end."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        command = [*SAKUIN, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        memory = PeakMemory(process.pid)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"sakuin {arguments[0]} failed:\n{log.read().decode()}")
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, memory.bytes)


class MeasuredWorker(WorkerProcess):
    def catch_up(self):
        self.wait_caught_up(DAY)

    def cpu_for(self, load):
        """The CPU seconds that `load()` costs it, with any work put off until it is idle."""
        before = self.cpu_seconds()
        load()
        self.catch_up()
        self.cpu_to_publish = self.cpu_seconds() - before
        while True:
            used = self.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            if self.cpu_seconds() - used < IDLE_SHARE * IDLE_SECONDS:
                return used - before


@contextmanager
def running_worker(cluster, model, state):
    """A worker with default settings, once it has published every page."""
    start = time.perf_counter()
    with MeasuredWorker(cluster, model, state) as worker:
        worker.memory = PeakMemory(worker.process.pid)
        worker.catch_up()
        worker.start_up = time.perf_counter() - start
        worker.cpu_for(lambda: None)
        yield worker
