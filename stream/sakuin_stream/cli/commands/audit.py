from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin_stream.cli.options import ArticlesFile, AsJson, Reading

if TYPE_CHECKING:
    from sakuin.text.audit import Finding

_ROWS = 8  # for each source, in a table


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
        _show("Boilerplate", report.boilerplate, "No boilerplate was found.")
        _show("Subjects", report.topical, "No subject is tied to a source. It takes two or more.")


def _show(title: str, findings: "Sequence[Finding]", when_empty: str) -> None:
    from rich.table import Table

    from sakuin_stream.cli.output import out, printable

    if not findings:
        out.print(when_empty)
        return
    table = Table("Source", "Text", "Kind", "PMI", "Coverage", "Example", title=title)
    table.columns[-1].overflow = "fold"
    for source, group in groupby(findings, lambda finding: finding.source):
        for row, found in enumerate(islice(group, _ROWS)):
            name = "" if row else printable(source or "(none)")
            figures = f"{found.pmi:.2f}", f"{found.coverage:.1%}"
            table.add_row(
                name, printable(found.text), found.kind, *figures, printable(found.examples[0])
            )
        table.add_section()
    if table.row_count < len(findings):
        table.caption = f"{table.row_count} of {len(findings)}; --json gives all."
    out.print(table)
