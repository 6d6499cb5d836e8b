"""The state folder. All of it is a cache: whatever is missing or damaged is rebuilt from Kafka."""

import fcntl
import hashlib
import logging
import re
import shutil
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from aiokafka import TopicPartition

from sakuin.errors import ConfigError
from sakuin_stream.worker.coordination.generation import FORMAT, TOMBSTONE_DAYS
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


@contextmanager
def hold_state_folder(folder: Path) -> Iterator[None]:
    """Keep other workers out of the folder, and refuse one from a later release."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (folder / "format").open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(
                f"Another worker is using {folder}. Give each worker its own --state."
            ) from None
        file.seek(0)
        found = re.fullmatch(rb"sakuin state (\d+)\n", file.read(100))
        if found and int(found[1]) > FORMAT:
            raise ConfigError(
                f"The state in {folder} has format {int(found[1])}, and this release reads format "
                f"{FORMAT}. Upgrade Sakuin, or give it an empty --state to rebuild."
            )
        file.truncate(0)
        file.write(b"sakuin state %d\n" % FORMAT)
        file.flush()
        yield


def drop_other_generations(folder: Path, kept: Collection[str]) -> None:
    for path in folder.glob("generation-*"):
        if re.fullmatch(r"generation-[0-9a-f]{10}", path.name) and path.name[-10:] not in kept:
            shutil.rmtree(path, ignore_errors=True)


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
            db.execute("PRAGMA wal_autocheckpoint = 8000")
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

    def commit(self) -> None:
        rows = [("read", *partition, offset) for partition, offset in self.read.items()]
        rows += [("written", *partition, offset) for partition, offset in self.written.items()]
        self.db.executemany("INSERT OR REPLACE INTO offsets VALUES (?, ?, ?, ?)", rows)
        self.db.execute("DELETE FROM lane")
        self.db.execute("INSERT INTO lane VALUES (?, ?, ?)", (self._run, self.term, time.time()))
        self.db.commit()

    def close(self) -> None:
        """Whatever is uncommitted is undone."""
        self.db.close()
        if self._path.stat().st_size < ALWAYS_CHECKED_BYTES:
            self._seal.write_bytes(self._checksum())

    def _checksum(self) -> bytes:
        with self._path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()

    def discard(self) -> None:
        self.db.close()
        shutil.rmtree(self.folder, ignore_errors=True)
