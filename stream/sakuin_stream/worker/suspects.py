"""Finds the record that fails every time, even if it takes the whole process down with it."""

import contextlib
import os
import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import orjson

from sakuin_stream.kafka import Record

T = TypeVar("T")

STRIKES = 3
CONVICTION = f"it crashed the worker {STRIKES} times"

_SPAN = struct.Struct("<qq")
_IDLE = _SPAN.pack(-1, -1)


class Suspects:
    """The offsets in hand are noted on disk before each step, and cleared after it.

    A note found at the next start marks its records as suspects, which are then taken one at a
    time. A record that has failed alone three times is convicted.
    """

    def __init__(self, folder: Path, position: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._note = os.open(folder / "in-hand", os.O_RDWR | os.O_CREAT, 0o600)
        path = folder / "suspects.json"
        failures: list[tuple[int, int]] = []
        with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
            failures += [(int(a), int(b)) for a, b in orjson.loads(path.read_bytes())]
        with contextlib.suppress(struct.error):
            failures.append(_SPAN.unpack(os.pread(self._note, _SPAN.size, 0)))
        self._failures = [span for span in failures if span[1] >= position]
        if self._failures or path.exists():
            path.write_bytes(orjson.dumps(self._failures))
        os.pwrite(self._note, _IDLE, 0)

    def steps(
        self, records: Sequence[Record], size: Callable[[], int]
    ) -> Iterator[Sequence[Record]]:
        start = 0
        while start < len(records):
            step = records[start : start + size()]
            for first, last in self._failures:
                if first <= step[-1].offset and step[0].offset <= last:
                    step = [record for record in step if record.offset < first] or step[:1]
            yield step
            start += len(step)

    def convicted(self, step: Sequence[Record]) -> bool:
        return self._failures.count((step[0].offset, step[-1].offset)) >= STRIKES and len(step) == 1

    def attempt(self, function: Callable[[Sequence[Record]], T], step: Sequence[Record]) -> T:
        os.pwrite(self._note, _SPAN.pack(step[0].offset, step[-1].offset), 0)
        try:
            result = function(step)
        except (sqlite3.OperationalError, OSError):  # a full or failing disk is no record's fault
            os.pwrite(self._note, _IDLE, 0)
            raise
        os.pwrite(self._note, _IDLE, 0)
        return result

    def close(self) -> None:
        os.close(self._note)
