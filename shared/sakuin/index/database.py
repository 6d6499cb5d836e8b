"""SQLite set-up for the shard and the listings. Neither ever commits: their caller does."""

import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sakuin.errors import ConfigError

STATE_FORMAT = 2
"""Format 1 had another text lookup, which `Lookup` replaces when it opens."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def scratch_database(path: Path | str = "") -> sqlite3.Connection:
    """A database that need not survive a crash. With no path it spills to a temporary file."""
    db = sqlite3.connect(path, check_same_thread=False)
    for setting in "page_size = 16384", "journal_mode = OFF", "synchronous = OFF":
        db.execute(f"PRAGMA {setting}")
    db.execute("PRAGMA cache_size = -262144")  # KiB
    return db


def create_tables(db: sqlite3.Connection, statements: Iterable[str]) -> None:
    db.execute("CREATE TABLE IF NOT EXISTS index_meta (name TEXT PRIMARY KEY, value)")
    found = remembered(db, "format", STATE_FORMAT)
    if found > STATE_FORMAT:
        raise ConfigError(
            f"The index state has format {found}, and this release reads format {STATE_FORMAT}. "
            "Upgrade Sakuin, or point it at an empty state folder to rebuild."
        )
    if found < STATE_FORMAT:
        remember(db, "format", STATE_FORMAT)
    for statement in statements:  # executescript would commit
        db.execute(statement)


def remembered(db: sqlite3.Connection, name: str, default: Any) -> Any:
    """The value stored under a name. The default is stored if there is none."""
    row = db.execute("SELECT value FROM index_meta WHERE name = ?", (name,)).fetchone()
    if row is None:
        remember(db, name, default)
    return default if row is None else row[0]


def remember(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO index_meta VALUES (?, ?)", (name, value))


def to_micros(time: datetime | None) -> int | None:
    return None if time is None else (time - _EPOCH) // _MICROSECOND


def from_micros(micros: int | None) -> datetime | None:
    return None if micros is None else _EPOCH + micros * _MICROSECOND


def oldest_kept(as_of: datetime, retention: timedelta | None) -> datetime:
    """Articles published before this time are past their retention."""
    earliest = datetime.min.replace(tzinfo=UTC)
    return earliest if retention is None or retention > as_of - earliest else as_of - retention
