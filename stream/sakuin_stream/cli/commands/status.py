from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import SakuinError
from sakuin_stream.cli.options.broker import Broker
from sakuin_stream.cli.options.common import AsJson, parse_duration
from sakuin_stream.kafka.cluster import Cluster

if TYPE_CHECKING:
    from sakuin_stream.worker.status import GenerationStatus


def status(
    *,
    wait: Annotated[
        timedelta | None,
        typer.Option(
            parser=parse_duration,
            metavar="TIME",
            help="First wait up to this long for the listings to reflect all that has been sent.",
        ),
    ] = None,
    as_json: AsJson = False,
    broker: Broker,
) -> None:
    """Show which model publishes, its workers, and how far behind they are.

    Fails if no worker is publishing.
    """
    from sakuin.events import to_json
    from sakuin_stream.cli.tables.status import show_generation
    from sakuin_stream.worker.status import read_status

    cluster = broker.cluster()
    late = bool(wait and not _caught_up_within(cluster, wait))
    generations = read_status(cluster)
    if as_json:
        typer.echo(to_json({"generations": generations}))
    else:
        for generation in generations:
            show_generation(generation)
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


def _publishing(generations: list[GenerationStatus]) -> bool:
    return any(each.role == "active" and each.workers for each in generations)
