from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import ConfigError
from sakuin_stream.cli.options.common import (
    ArticlesFile,
    AsJson,
    KeywordsFile,
    OptionalClicks,
    Reading,
)
from sakuin_stream.cli.options.listing import MinScore

if TYPE_CHECKING:
    from sakuin.evaluation import Label


def evaluate(
    *,
    articles: ArticlesFile,
    keywords: KeywordsFile,
    clicks: OptionalClicks = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Editors' labels, if any: keyword, id, relevant."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the report as one HTML page, with plots."),
    ] = None,
    as_json: AsJson = False,
    held_out: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of the articles to test on.")
    ] = 0.2,
    min_score: MinScore = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Random seed.")] = 0,
    reading: Reading,
) -> None:
    """Compare Sakuin with its alternatives on your own articles. It needs no labels.

    Trains on the older articles, and tests on the newest beside BM25, TF-IDF Rocchio, SCDV cosine,
    and SCDV with XGBoost.
    """
    import sys
    from contextlib import nullcontext

    import orjson

    from sakuin import TrainConfig, evaluation
    from sakuin.files import atomic_write
    from sakuin.ranking import DEFAULT_MIN_SCORE
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say
    from sakuin_stream.cli.tables.evaluation import show_evaluation

    page_is_printed = str(out) == "-"
    if as_json and page_is_printed:
        raise ConfigError("--json and --out - would both write to standard output. Name a file.")
    # Opened first, so that a path that cannot be written is refused before the long work.
    with atomic_write(out) if out else nullcontext() as page:
        with open_inputs(reading, out=out) as inputs:
            found = evaluation.evaluate(
                inputs.articles(articles),
                inputs.keywords(keywords),
                inputs.clicks(clicks),
                labels and _read_labels(labels, reading, out),
                held_out=held_out,
                min_score=DEFAULT_MIN_SCORE if min_score is None else min_score,
                config=TrainConfig(seed=seed),
                progress=inputs.progress,
            )
        if page:
            page.write(evaluation.to_html(found).encode())
    if as_json:
        options = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE
        sys.stdout.buffer.write(orjson.dumps(found, option=options))
    elif not page_is_printed:
        show_evaluation(found)
    if out and not page_is_printed:
        say(f"report: {out}")


def _read_labels(path: Path, reading: Reading, out: Path | None) -> list[Label]:
    from sakuin.evaluation import read_labels
    from sakuin.files import Report
    from sakuin_stream.cli.output import say

    if out and out.resolve() == path.resolve():
        raise ConfigError(f"--out would overwrite the input {path}. Name another file.")
    report = Report(on_refusal=lambda refusal: None)
    labels = read_labels(path, reading.options(), report)
    say(f"labels: {report.taken:,} taken, {report.refused:,} refused ({path})")
    if report.first_refusal:
        say(f"  The first: {report.first_refusal}.", "yellow")
    return labels
