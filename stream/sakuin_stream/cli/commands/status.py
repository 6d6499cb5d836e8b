"""`sakuin status`"""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import SakuinError
from sakuin_stream.cli.broker_options import Cluster, reads_broker
from sakuin_stream.cli.options import AsJson, parse_duration

if TYPE_CHECKING:
    from sakuin_stream.worker.status import GenerationStatus


@reads_broker
def status(
    *,
    cluster: Cluster,
    wait: Annotated[
        timedelta | None,
        typer.Option(
            parser=parse_duration,
            metavar="TIME",
            help="First wait up to this long for the listings to reflect all that has been sent.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show which model publishes, its workers, and how far behind they are.

    Fails if no worker is publishing.
    """
    from sakuin.events import to_json
    from sakuin_stream.worker.status import read_status

    late = bool(wait and not _caught_up_within(cluster, wait))
    generations = read_status(cluster)
    if as_json:
        typer.echo(to_json({"generations": generations}))
    else:
        for generation in generations:
            _show(generation)
    if not _publishing(generations):
        raise SakuinError(
            "No worker is publishing. Start `sakuin worker`, or let it finish its build."
        )
    if late:
        raise SakuinError("The workers did not catch up in time.")


def _caught_up_within(cluster: Cluster, wait: timedelta) -> bool:
    from sakuin_stream.worker.status import wait_until_caught_up

    try:
        wait_until_caught_up(cluster, wait.total_seconds(), alive=True)
    except TimeoutError:
        return False
    return True


def _publishing(generations: list["GenerationStatus"]) -> bool:
    return any(each.role == "active" and each.workers for each in generations)


def _show(generation: "GenerationStatus") -> None:
    from rich.table import Table

    from sakuin_stream.cli.output import out, printable

    heading = f"Generation {generation.generation}, model {generation.model}: {generation.role}"
    out.print(heading, style="bold")
    if generation.lag:
        out.print("Lag: " + ", ".join(f"{stage} {lag:,}" for stage, lag in generation.lag.items()))
    table = Table(
        "Worker", "State", f"Shards (of {generation.shards})", "Articles", "Console", box=None
    )
    for worker in generation.workers:
        state = worker.problem or ("ready" if worker.ready else "catching up")
        shards = " ".join(map(str, worker.shards))
        cells = worker.name, state, shards, f"{worker.articles:,}", worker.url or ""
        table.add_row(*map(printable, cells))
    out.print(table if generation.workers else "No workers.")
