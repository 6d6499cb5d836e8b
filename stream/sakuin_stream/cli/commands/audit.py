from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sakuin_stream.cli.options.common import ArticlesFile, AsJson, Reading


def audit(
    *,
    articles: ArticlesFile,
    label: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Compare the values of this column, not the sources."),
    ] = None,
    words: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most words to report for each source.")
    ] = 50,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the patterns as a list to edit for `train --boilerplate`."
        ),
    ] = None,
    as_json: AsJson = False,
    reading: Reading,
) -> None:
    """Find boilerplate, and the words that give an article's source away.

    Tells fixed patterns, such as bylines and footers, from a source's real subjects.
    """
    import sys

    import orjson

    from sakuin.files import atomic_write
    from sakuin.text.audit import audit as run_audit
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.tables.findings import show_findings

    if label:
        reading = replace(reading, field=[*(reading.field or ()), f"source={label}"])
    with open_inputs(reading, out=out) as inputs:
        read = list(inputs.articles(articles))
        inputs.progress("Comparing articles")
        report = run_audit(read, words=words)
    if out:
        with atomic_write(out) as file:
            file.write(report.patterns.to_text().encode())
    if as_json:
        findings = {"boilerplate": report.boilerplate, "topical": report.topical}
        sys.stdout.buffer.write(orjson.dumps(findings, option=orjson.OPT_APPEND_NEWLINE))
    else:
        show_findings("Boilerplate", report.boilerplate, "No boilerplate was found.")
        show_findings(
            "Subjects", report.topical, "No subject is tied to a source. It takes two or more."
        )
