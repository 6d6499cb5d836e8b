"""Sudachi's dictionary turned round: from a word to its spellings, from a reading to its word.

Turning it takes a few seconds, so the result is kept in the user's cache. Where that cannot be
written, each process builds its own in memory.
"""

import contextlib
import re
import sqlite3
import tempfile
import threading
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from sakuin.text import sudachi

_FORMAT = 1
_MIN_READING = 4  # kana; shorter ones are too often something else
_JAPANESE = re.compile(r"[ぁ-ゖァ-ヺー々〆㐀-鿿]+")
_KATAKANA = re.compile(r"[ァ-ヺー]+")
_KANJI = re.compile(r"[㐀-鿿]")

_lock = threading.Lock()


def spellings(normal: str) -> list[str]:
    """The other spellings of the noun with this normalised form."""
    return _look_up("spellings", normal).split()


def only_word_read(reading: str) -> str:
    """The common noun in kanji with this katakana reading, or "" unless there is just one."""
    return _look_up("readings", reading)


def _look_up(table: str, key: str) -> str:
    with _lock:
        row = _database().execute(f"SELECT value FROM {table} WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


@cache
def _database() -> sqlite3.Connection:
    path = user_cache_path("sakuin") / f"lexicon-{_FORMAT}-{version('sudachidict-core')}.sqlite"
    with contextlib.suppress(sqlite3.Error):
        stored = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        stored.execute("SELECT * FROM readings LIMIT 1")
        return stored
    built = _build()
    with contextlib.suppress(OSError, sqlite3.Error):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with contextlib.closing(sqlite3.connect(draft)) as copy:
                built.backup(copy)
            draft.replace(path)
    return built


def _build() -> sqlite3.Connection:
    surfaces: defaultdict[str, set[str]] = defaultdict(set)
    words: dict[str, str] = {}
    is_common = sudachi.dictionary().pos_matcher([("名詞", "普通名詞")])
    is_name = sudachi.dictionary().pos_matcher([("名詞", "固有名詞")])
    for entry in sudachi.dictionary().entries():
        surface, normal = entry.surface(), entry.normalized_form()
        if is_common(entry):
            if _KANJI.search(normal) and len(reading := entry.reading_form()) >= _MIN_READING:
                words[reading] = normal if words.get(reading, normal) == normal else ""
            if surface != normal and _JAPANESE.fullmatch(surface + normal):
                surfaces[normal].add(surface)
        # Japanese names are left out, as Sudachi merges those of different people.
        elif surface != normal and is_name(entry) and _KATAKANA.fullmatch(surface + normal):
            surfaces[normal].add(surface)
    tables = {
        "spellings": [(normal, " ".join(sorted(found))) for normal, found in surfaces.items()],
        "readings": [(reading, word) for reading, word in words.items() if word],
    }
    database = sqlite3.connect(":memory:", check_same_thread=False)
    with database:
        for table, rows in tables.items():
            database.execute(f"CREATE TABLE {table} (key TEXT PRIMARY KEY, value) WITHOUT ROWID")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?)", sorted(rows))
    return database
