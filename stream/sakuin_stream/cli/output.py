"""The terminal: results go to standard output, and everything else to standard error."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

# With markup off, a title such as "[red]" is printed as it stands.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    return " ".join(_CONTROL.sub("\ufffd", text.replace("\r", " ")).split())


def say(message: str, style: str | None = None) -> None:
    err.print(_CONTROL.sub("\ufffd", message), style=style, soft_wrap=True)


class Stages:
    """Call it with a stage's name and how far that has come. Each stage gets one bar."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._stage = ""
        self._task: TaskID | None = None

    def __call__(self, stage: str, done: float = 0, total: float | None = None) -> None:
        if self._task is None or stage != self._stage:
            if self._task is not None:
                self._bars.update(self._task, completed=1, total=1)
            self._stage, self._task = stage, self._bars.add_task(printable(stage), total=total)
        self._bars.update(self._task, completed=done, total=total)


@contextmanager
def progress() -> Iterator[Stages]:
    """Progress bars at a terminal, which vanish at the end. Elsewhere, nothing."""
    bars = Progress(
        SpinnerColumn(finished_text="[green]✓"),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=err,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
        disable=not err.is_terminal,
    )
    with bars:
        yield Stages(bars)
