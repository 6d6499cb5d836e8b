"""What an audit found, by source."""

from collections.abc import Sequence
from itertools import groupby, islice

from rich.table import Table

from sakuin.text.audit import Finding
from sakuin_stream.cli.output import out, printable

_ROWS = 8  # for each source


def show_findings(title: str, findings: Sequence[Finding], when_empty: str) -> None:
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
