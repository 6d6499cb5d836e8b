from pathlib import Path
from typing import Annotated

import typer

from sakuin_stream.cli.options.broker import BrokerToWrite
from sakuin_stream.cli.options.common import ModelFolder, Reading
from sakuin_stream.cli.options.listing import Ranking
from sakuin_stream.cli.options.worker import STATE, Serving


def worker(
    *,
    model: ModelFolder,
    state: Annotated[Path, STATE],
    standby: Annotated[
        bool, typer.Option("--standby", help="Build, but leave it to `sakuin rollout` to switch.")
    ] = False,
    ranking: Ranking,
    serving: Serving,
    reading: Reading,
    broker: BrokerToWrite,
) -> None:
    """Keep the listings and tags topics up to date, until stopped.

    Workers with the same model and settings share the partitions. A worker with others builds its
    own listings beside theirs, and publishes them after `sakuin rollout`, or once they are gone.
    """
    cluster = broker.cluster()
    serving.run(cluster, model, state, ranking, reading, "never" if standby else "when_vacant")
