"""Logs on standard error: one JSON object a line, or plain lines at a terminal."""

import logging
import sys
import time
from datetime import UTC, datetime

from sakuin.events import to_json

REPEAT_SECONDS = 10

# What the clients call a warning or an error, and is neither.
_ROUTINE = (
    "GroupCoordinatorNotAvailableError",
    "because it is rebalancing",
    "blocking the event loop",
)
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "taskName"}


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC)
        fields = {name: _plain(v) for name, v in vars(record).items() if name not in _BUILT_IN}
        message = record.getMessage()
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if sys.stderr.isatty():
            details = "".join(f" {name}={value!r}" for name, value in fields.items())
            return f"{at:%H:%M:%S} {record.levelname:<7} {message}{details}\n{trace}".rstrip()
        entry = {"time": at, "level": record.levelname.lower(), "logger": record.name}
        fields |= {"traceback": _plain(trace)} if trace else {}
        return to_json({**entry, "message": _plain(message), **fields}).decode()


def _plain(value: object) -> object:
    if isinstance(value, int | float | list | None):
        return value
    return str(value).encode(errors="replace").decode()


class _Calm(logging.Filter):
    """While a broker is away, each Kafka client repeats its complaint many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place, now = (record.pathname, record.lineno), time.monotonic()
        if record.name.startswith("sakuin") or now > self._said.get(place, 0):
            self._said[place] = now + REPEAT_SECONDS
            return not any(text in record.getMessage() for text in _ROUTINE)
        return False


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(_Calm())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("sakuin_stream").setLevel(logging.INFO)
    logging.captureWarnings(True)
