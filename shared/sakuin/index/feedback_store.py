"""Readers' feedback in SQLite, with running sums by day so that a busy page is quick to judge."""

import sqlite3
from collections.abc import Iterable, Iterator

from sakuin.clicks.feedback import UNDATED, UNKNOWN_POSITION, Feedback, Tally, exposure_at
from sakuin.index.database import create_tables


def _count(row: str, sign: str) -> str:
    """Trigger statements that add a reader's row to the sums, or take it away."""
    exposure = f"coalesce(nullif({row}.exposure, 0), {exposure_at(UNKNOWN_POSITION)})"
    return f"""
        INSERT INTO feedback_days VALUES
            ({row}.key, {row}.id, {row}.seen_day, {sign}1, {sign}{exposure}, 0),
            ({row}.key, {row}.id, {row}.clicked_day, 0, 0, {sign}1)
        ON CONFLICT DO UPDATE SET readers = readers + excluded.readers,
            exposure = exposure + excluded.exposure, clicks = clicks + excluded.clicks;"""


_TABLES = (
    """CREATE TABLE IF NOT EXISTS feedback (
        key TEXT, id TEXT, reader INT, seen_day INT, exposure INT, clicked_day INT,
        PRIMARY KEY (key, id, reader)) WITHOUT ROWID""",
    """CREATE TABLE IF NOT EXISTS feedback_days (
        key TEXT, id TEXT, day INT, readers INT, exposure INT, clicks INT,
        PRIMARY KEY (key, id, day)) WITHOUT ROWID""",
    f"""CREATE TRIGGER IF NOT EXISTS feedback_added AFTER INSERT ON feedback
        BEGIN {_count("new", "+")} END""",
    f"""CREATE TRIGGER IF NOT EXISTS feedback_changed AFTER UPDATE ON feedback
        BEGIN {_count("old", "-")} {_count("new", "+")} END""",
)

# Feedback.merge, in SQL.
_MERGE = """
    INSERT INTO feedback VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET
        exposure = iif((excluded.seen_day, excluded.exposure) > (seen_day, exposure),
            excluded.exposure, exposure),
        seen_day = max(seen_day, excluded.seen_day),
        clicked_day = max(clicked_day, excluded.clicked_day)
    WHERE (excluded.seen_day, excluded.exposure) > (seen_day, exposure)
        OR excluded.clicked_day > clicked_day"""


class FeedbackStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        create_tables(db, _TABLES)

    def merge(self, states: Iterable[Feedback]) -> None:
        self._db.executemany(_MERGE, states)

    def tallies(
        self, key: str, first_day: int, last_day: int, min_readers: int = 0
    ) -> dict[str, Tally]:
        rows = self._db.execute(
            """SELECT id, sum(readers), sum(exposure), sum(clicks) FROM feedback_days
            WHERE key = ? AND (day BETWEEN ? AND ? OR day = ?)
            GROUP BY id HAVING sum(readers) >= ?""",
            (key, first_day, last_day, UNDATED, min_readers),
        )
        return {article_id: Tally(*sums) for article_id, *sums in rows}

    def keys(self) -> Iterator[str]:
        return (key for (key,) in self._db.execute("SELECT DISTINCT key FROM feedback_days"))

    def forget_before(self, day: int) -> None:
        self._db.execute("DELETE FROM feedback WHERE seen_day < ?", (day,))
        self._db.execute("DELETE FROM feedback_days WHERE day < ?", (day,))
