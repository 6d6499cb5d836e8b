"""A command's input files: progress, refusals as they happen, and counts at the end."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sakuin.errors import ConfigError, DataError
from sakuin.events import Article, Click, Edit, Keyword, Kind, ReadOptions
from sakuin.events.parse import KINDS, R
from sakuin.events.values import shown
from sakuin.files import Refusal, Report, read_records
from sakuin_stream.cli.options import Reading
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
        self._out = out
        self._every_refusal = every_refusal
        self._article_ids: set[str] = set()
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

    def unmatched_clicks(self) -> Counter[str]:
        """Clicks by item id, for ids that no article has. Empty if no articles were read."""
        known = self._article_ids
        return Counter({id_: n for id_, n in self._clicked.items() if known and id_ not in known})

    def summarise(self) -> None:
        for kind, path, report in self.reports:
            if report.taken + report.refused or report.format:
                counts = f"{report.taken:,} taken, {report.refused:,} refused"
                is_usual = report.encoding in ("", "utf-8", "utf-8-sig")
                read_as = "" if is_usual else f", read as {report.encoding}"
                say(f"{kind}: {counts} ({path}{read_as})", "yellow" if report.refused else None)
            for note in report.notes:
                say(f"  {note}", "yellow")
        if unmatched := self.unmatched_clicks():
            say(
                f"{unmatched.total():,} of {self._clicked.total():,} clicks match no article, "
                f"such as those on {shown(next(iter(unmatched)))}.",
                "yellow",
            )

    def _read(self, record: type[R], path: Path | None) -> Iterator[R]:
        if path is None:
            return iter(())
        if str(path) != "-" and not path.exists():  # said now, not after an hour's other work
            raise DataError(f"{path} does not exist. Check the path.")
        if self._out and self._out.is_file() and path.is_file() and self._out.samefile(path):
            raise ConfigError(f"--out would overwrite the input {path}. Name another file.")
        return read_records(record, path, self.options, self.track(KINDS[record], str(path)))

    def _noting_articles(self, articles: Iterator[Article]) -> Iterator[Article]:
        for article in articles:
            self._article_ids.add(article.id)
            yield article

    def _noting_clicks(self, clicks: Iterator[Click]) -> Iterator[Click]:
        for click in clicks:
            self._clicked[click.item_id] += 1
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
    if inputs.reports and not any(report.taken for _, _, report in inputs.reports):
        raise DataError(f"{inputs.reports[0][1]} holds no {inputs.reports[0][0]}.")
