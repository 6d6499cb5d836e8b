"""An evaluation in the terminal."""

from rich import box
from rich.table import Column, Table

from sakuin.evaluation.results import Evaluation, Measure
from sakuin.evaluation.wording import summary, verdict, with_interval
from sakuin_stream.cli.output import out


def show_evaluation(evaluation: Evaluation) -> None:
    out.print(summary(evaluation))
    out.print(f"Ranges are {evaluation.confidence:.0%} bootstrap intervals.", style="dim")
    for measure in evaluation.measures:
        _show_measure(measure, evaluation.depth)

    pages, recall = evaluation.pages, evaluation.hnswlib_recall
    out.print(f"\nPages of held-out articles at --min-score {evaluation.min_score}", style="bold")
    out.print(
        f"Mean length {pages.mean_length:.1f}, median {pages.median_length:g}; "
        f"{pages.empty:.0%} are empty."
    )
    if pages.unnamed is not None:
        out.print(f"{pages.unnamed:.0%} of the listed articles do not name the keyword.")
    heading = f"hnswlib's recall@{evaluation.depth} among {recall.indexed:,} articles"
    out.print(f"\n{heading}", style="bold")
    out.print(f"For an article: {with_interval(recall.of_articles, '.1%')}")
    out.print(f"For a keyword:  {with_interval(recall.of_keywords, '.1%')}")

    if evaluation.skipped or evaluation.notes:
        out.print()
    for skipped in evaluation.skipped:
        out.print(f"{skipped.title}: not measured. {skipped.reason}", style="yellow")
    for note in evaluation.notes:
        out.print(note)


def _show_measure(measure: Measure, depth: int) -> None:
    out.print(f"\n{measure.title} ({measure.queries:,} {measure.unit})", style="bold")
    out.print(measure.explanation, style="dim")
    columns = (
        Column(name, overflow="fold") for name in ("Method", f"nDCG@{depth}", "Sakuin's lead")
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for result in measure.results:
        lead = with_interval(result.lead, "+.3f") if result.lead else ""
        table.add_row(result.label, with_interval(result.ndcg), lead, style="" if lead else "bold")
    out.print(table)
    out.print(verdict(measure), style={"ahead": "green", "behind": "red"}.get(measure.verdict))
    if pages := measure.pages:
        out.print(
            f"At --min-score {pages.min_score}: precision {with_interval(pages.precision, '.0%')}, "
            f"recall {with_interval(pages.recall, '.0%')}, "
            f"page length {with_interval(pages.length, '.1f')}."
        )
