"""`sakuin worker`"""

from pathlib import Path
from typing import Annotated

import typer

from sakuin_stream.cli.broker_options import Cluster, with_broker
from sakuin_stream.cli.listing_options import Ranking
from sakuin_stream.cli.options import ModelFolder, Reading
from sakuin_stream.cli.worker_options import STATE, Serving


@with_broker
def worker(
    *,
    cluster: Cluster,
    model: ModelFolder,
    state: Annotated[Path, STATE],
    standby: Annotated[
        bool, typer.Option("--standby", help="Build, but leave it to `sakuin rollout` to switch.")
    ] = False,
    ranking: Ranking,
    serving: Serving,
    reading: Reading,
) -> None:
    """Keep the listings and tags topics up to date, until stopped.

    Workers with the same model and settings share the partitions. A worker with others builds its
    own listings beside theirs, and publishes them after `sakuin rollout`, or once they are gone.
    """
    serving.run(cluster, model, state, ranking, reading, "never" if standby else "when_vacant")
