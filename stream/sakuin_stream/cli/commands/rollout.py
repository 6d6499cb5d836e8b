from pathlib import Path
from typing import Annotated

import typer

from sakuin_stream.cli.options.broker import BrokerToWrite
from sakuin_stream.cli.options.common import ModelFolder, Reading
from sakuin_stream.cli.options.listing import Ranking
from sakuin_stream.cli.options.worker import STATE, Serving


def rollout(
    *,
    model: ModelFolder,
    state: Annotated[Path | None, STATE] = None,
    generation: Annotated[
        str | None, typer.Option(metavar="NAME", help="If several run the model: which one.")
    ] = None,
    ranking: Ranking,
    serving: Serving,
    reading: Reading,
    broker: BrokerToWrite,
) -> None:
    """Switch the listings to another model, with no gap. Roll back by naming the old model.

    With --state this is the model's first worker: it builds the listings beside the live ones,
    switches, and keeps running. Without, it waits for the model's running workers to catch up,
    switches, and ends. Either way the old workers stay on standby until they are stopped.
    """
    cluster = broker.cluster()
    if state:
        serving.run(cluster, model, state, ranking, reading, "when_built")
        return
    from sakuin.model import Model
    from sakuin_stream.cli.output import progress, say
    from sakuin_stream.worker.status import switch_to

    model_id = Model.load(model).id
    with progress() as stage:
        stage("Waiting for the workers")
        active = switch_to(cluster, model_id, generation)
    say(f"Every listing is now from model {model_id} (generation {active.name}).")
