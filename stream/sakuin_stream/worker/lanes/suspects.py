"""Finds the record that fails every time, even if it takes the whole process down with it."""

import hashlib
import os
import sqlite3
import struct
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sakuin_stream.kafka import Record

STRIKES = 3
CONVICTION = f"it crashed the worker {STRIKES} times"

REMEMBERED_FAILURES = 1_000

_NOTE = struct.Struct("<qq16s")
_IDLE = bytes(_NOTE.size)


class Suspects:
    """The offsets in hand are noted on disk before each step, and cleared after it.

    A note found at the next start marks its records as suspects, which are then taken one at a
    time. A record that has failed alone three times is convicted, and so is any repeat of it.
    """

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._note = os.open(folder / "in-hand", os.O_RDWR | os.O_CREAT, 0o600)
        path = folder / "failures"
        notes = path.read_bytes() if path.exists() else b""
        notes = notes[: len(notes) - len(notes) % _NOTE.size]
        if (note := os.pread(self._note, _NOTE.size, 0).ljust(_NOTE.size, b"\0")) != _IDLE:
            notes = (notes + note)[-REMEMBERED_FAILURES * _NOTE.size :]
            path.write_bytes(notes)
        os.pwrite(self._note, _IDLE, 0)
        failures = list(_NOTE.iter_unpack(notes))
        self._spans = {(first, last) for first, last, _ in failures}
        self._strikes = Counter(mark for first, last, mark in failures if first == last)

    def steps(
        self, records: Sequence[Record], size: Callable[[], int]
    ) -> Iterator[Sequence[Record]]:
        """Up to `size()` records at a time, and each suspect alone."""
        alone = self._suspects_among(records) if self._spans else []
        start = 0
        for stop in (*alone, len(records)):
            while start < stop:
                step = records[start : min(start + size(), stop)]
                yield step
                start += len(step)
            if stop < len(records):
                yield records[stop : (start := stop + 1)]

    def suspected(self, step: Sequence[Record]) -> bool:
        return bool(self._spans and self._suspects_among(step))

    def convicted(self, step: Sequence[Record]) -> bool:
        return len(step) == 1 and self._strikes[_mark(step[0])] >= STRIKES

    def attempt[T](self, function: Callable[[Sequence[Record]], T], step: Sequence[Record]) -> T:
        with self.in_hand(step):
            return function(step)

    @contextmanager
    def in_hand(self, step: Sequence[Record]) -> Iterator[None]:
        os.pwrite(self._note, _NOTE.pack(step[0].offset, step[-1].offset, _mark(step[0])), 0)
        try:
            yield
        except sqlite3.OperationalError, OSError:  # a full or failing disk is no record's fault
            os.pwrite(self._note, _IDLE, 0)
            raise
        os.pwrite(self._note, _IDLE, 0)

    def close(self) -> None:
        os.close(self._note)

    def _suspects_among(self, records: Sequence[Record]) -> list[int]:
        spans = [span for span in self._spans if records and span[1] >= records[0].offset]
        return [
            row
            for row, record in enumerate(records)
            if any(first <= record.offset <= last for first, last in spans)
            or (self._strikes and _mark(record) in self._strikes)
        ]


def _mark(record: Record) -> bytes:
    """The same for a record and its repeats."""
    return hashlib.sha256((record.key or b"") + (record.value or b"")).digest()[:16]
