"""A lane's SQLite database, which is started afresh if it cannot be trusted."""

import hashlib
import logging
import shutil
import sqlite3
import threading
import time
from pathlib import Path

from aiokafka import TopicPartition

from sakuin_stream.worker.coordination.generation import TOMBSTONE_DAYS
from sakuin_stream.worker.transport.tail import Offsets

log = logging.getLogger(__name__)

# Older state may have missed removals that compaction has since erased.
MAX_AGE_SECONDS = (TOMBSTONE_DAYS - 1) * 86_400
# A larger database is checked only once something has gone wrong, to keep restarts quick.
ALWAYS_CHECKED_BYTES = 64 << 20
CACHE_KIB = 24 << 10

_TABLES = (
    """CREATE TABLE IF NOT EXISTS offsets (
        role, topic, number, value, PRIMARY KEY (role, topic, number))""",
    "CREATE TABLE IF NOT EXISTS lane (run, term, committed_at)",
)


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled = isinstance(error, sqlite3.OperationalError) and "decode to UTF-8" in str(error)
    return garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Store:
    """One lane's database. Its contents and its offsets commit together."""

    def __init__(self, folder: Path, run: str, *, check: bool = False) -> None:
        self.folder, self._run = folder, run
        self._path, self._seal = folder / "state.sqlite", folder / "state.sha256"
        self.read: Offsets = {}
        """The next offset of each input."""
        self.written: Offsets = {}
        """Below these offsets, the output topics agree with the database."""
        self.term: str | None = None
        """The term in which `written` was true."""
        self._committing = threading.Lock()
        if fault := self._open(check):
            log.warning("Rebuilding state", extra={"folder": folder, "reason": fault})
            self.discard()
            if fault := self._open(check=False):
                raise sqlite3.OperationalError(f"{folder}: {fault}")

    def _open(self, check: bool) -> str | None:
        """Returns why the database cannot be used, if it cannot."""
        self.folder.mkdir(parents=True, exist_ok=True)
        sealed = self._seal.read_bytes() if self._seal.exists() else None
        self._seal.unlink(missing_ok=True)
        self.db = db = sqlite3.connect(self._path, check_same_thread=False)
        if sealed and sealed != self._checksum():
            return "it is damaged: it has changed since it was closed"
        try:
            # A power cut may undo the last commits but tears none, and Kafka still has the rest.
            for setting in "locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL":
                db.execute(f"PRAGMA {setting}")
            db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
            db.execute("PRAGMA wal_autocheckpoint = 8000")  # in case `commit` cannot
            if check or self._path.stat().st_size < ALWAYS_CHECKED_BYTES:
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    return f"it is damaged: {verdict}"
            for statement in _TABLES:
                db.execute(statement)
            lane = db.execute("SELECT * FROM lane").fetchone()
            offsets = db.execute("SELECT * FROM offsets").fetchall()
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                return f"it is damaged: {error}"
            db.close()
            raise
        run, term, committed_at = lane or (self._run, None, time.time())
        if run != self._run:
            return "its topics have been deleted and made again"
        if time.time() - committed_at > MAX_AGE_SECONDS:
            return "it is too old to be brought up to date"
        self.term = term
        for role, topic, number, offset in offsets:
            (self.read if role == "read" else self.written)[TopicPartition(topic, number)] = offset
        return None

    def note_offsets(self) -> None:
        """Add the offsets to the transaction, just before its `commit`."""
        rows = [("read", *partition, offset) for partition, offset in self.read.items()]
        rows += [("written", *partition, offset) for partition, offset in self.written.items()]
        self.db.executemany("INSERT OR REPLACE INTO offsets VALUES (?, ?, ?, ?)", rows)
        self.db.execute("DELETE FROM lane")
        self.db.execute("INSERT INTO lane VALUES (?, ?, ?)", (self._run, self.term, time.time()))

    def commit(self) -> None:
        """Commit, and move SQLite's log to the file. It waits for the disk, on any thread."""
        with self._committing:
            self.db.commit()
            try:
                self.db.execute("PRAGMA wal_checkpoint")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_LOCKED:  # by a query: next time, then
                    raise

    def close(self) -> None:
        """Whatever is uncommitted is undone."""
        self._disconnect()
        if self._path.stat().st_size < ALWAYS_CHECKED_BYTES:
            self._seal.write_bytes(self._checksum())

    def _checksum(self) -> bytes:
        with self._path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()

    def discard(self) -> None:
        self._disconnect()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _disconnect(self) -> None:
        with self._committing:
            self.db.close()
