"""A command's input files: progress, refusals as they happen, and counts at the end."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from sakuin.errors import ConfigError, DataError
from sakuin.events import Article, Click, Edit, Keyword, Kind, ReadOptions
from sakuin.events.columns import plain_name
from sakuin.events.parse import KINDS, Input
from sakuin.events.values import shown
from sakuin.files import Refusal, Report, read_records
from sakuin.files.opening import input_name
from sakuin_stream.cli.options.common import Reading
from sakuin_stream.cli.output import Stages, progress, say

_REFUSALS_SHOWN = 20  # for each file


class Inputs:
    """Each method streams one file's records, or nothing for None."""

    def __init__(
        self, options: ReadOptions, stages: Stages, out: Path | None, every_refusal: bool
    ) -> None:
        self.options = options
        self.progress = stages
        self.reports: list[tuple[Kind, str, Report]] = []
        self.files: list[Path] = []
        self._out = out
        self._every_refusal = every_refusal
        self._article_ids: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._clicked: Counter[str] = Counter()

    def articles(self, path: Path | None) -> Iterator[Article]:
        return self._noting_articles(self._read(Article, path))

    def clicks(self, path: Path | None) -> Iterator[Click]:
        return self._noting_clicks(self._read(Click, path))

    def keywords(self, path: Path | None) -> Iterator[Keyword]:
        return self._read(Keyword, path)

    def edits(self, path: Path | None) -> Iterator[Edit]:
        return self._read(Edit, path)

    def track(self, kind: Kind, name: str) -> Report:
        """A report on the file or topic `name`, shown as it fills and summed up at the end."""

        def show(refusal: Refusal) -> None:
            if self._every_refusal or report.refused <= _REFUSALS_SHOWN:
                say(f"{refusal}.", "yellow")
            elif report.refused == _REFUSALS_SHOWN + 1:
                say(f"{name}: more records are refused. `sakuin validate` lists all.", "yellow")

        stage = f"Reading {Path(name).name}"
        report = Report(show, lambda done, total: self.progress(stage, done, total))
        self.reports.append((kind, name, report))
        return report

    def summarise(self) -> None:
        for kind, name, report in self.reports:
            if report.taken + report.refused or report.format:
                _summarise(kind, name, report)
        if self._repeats:
            say(
                f"Article ids that come again: {len(self._repeats):,}, such as "
                f"{shown(next(iter(self._repeats)))}. The newest version of each counts."
            )
        known = self._article_ids
        if known and (unmatched := {i: n for i, n in self._clicked.items() if i not in known}):
            say(
                f"{sum(unmatched.values()):,} of {self._clicked.total():,} clicks match no "
                f"article, such as those on {shown(next(iter(unmatched)))}.",
                "yellow",
            )

    def _read[R: Input](self, record: type[R], path: Path | None) -> Iterator[R]:
        if path is None:
            return iter(())
        if str(path) == "-" and path in self.files:
            raise ConfigError("Only one input can be -, standard input. Give the others as files.")
        if str(path) != "-" and (path.is_dir() or not path.exists()):
            fault = "is a folder" if path.is_dir() else "does not exist"
            raise DataError(f"{path} {fault}. Give --{KINDS[record]} the path of a file.")
        if self._out and self._out.is_file() and path.is_file() and self._out.samefile(path):
            raise ConfigError(f"The output would overwrite the input {path}. Name another file.")
        self.files.append(path)
        report = self.track(KINDS[record], input_name(path))
        records = read_records(record, path, self.options, report)
        # Starting now shows a wrong file at once, and not after an hour's work on another.
        return chain(list(islice(records, 1)), records)

    def _noting_articles(self, articles: Iterator[Article]) -> Iterator[Article]:
        for article in articles:
            if article.id in self._article_ids and not article.deleted:
                self._repeats[article.id] += 1
            self._article_ids.add(article.id)
            yield article

    def _noting_clicks(self, clicks: Iterator[Click]) -> Iterator[Click]:
        clicked = self._clicked
        for click in clicks:
            clicked[click.item_id] += 1
            yield click


@contextmanager
def open_inputs(
    reading: Reading, *, out: Path | None = None, every_refusal: bool = False
) -> Iterator[Inputs]:
    """Read files inside this block. Counts are printed as it ends, however it ends.

    `out` is the command's output file, which must not be one of its inputs.
    """
    inputs = None
    try:
        with progress() as stages:
            inputs = Inputs(reading.options(), stages, out, every_refusal)
            yield inputs
    finally:
        if inputs:
            inputs.summarise()
    if inputs.files and not any(report.taken for _, _, report in inputs.reports):
        raise DataError(f"{input_name(inputs.files[0])} holds no records.")


def _summarise(kind: Kind, name: str, report: Report) -> None:
    counts = f"{report.taken:,} taken, {report.refused:,} refused"
    read_as = "" if report.encoding[:3] in ("", "utf") else f", read as {report.encoding}"
    say(f"{kind}: {counts} ({name}{read_as})", "yellow" if report.refused else None)
    renamed = {f: c for f, c in report.columns.items() if plain_name(f) != plain_name(c)}
    if renamed:
        say(f"  Read {', '.join(f'{field} from {column!r}' for field, column in renamed.items())}.")
    for note in report.notes:
        say(f"  {note}", "yellow")
