from sakuin_stream.cli.broker_options import Cluster, reads_broker
from sakuin_stream.cli.listing_options import EventFiles, Ranking
from sakuin_stream.cli.options import AsOf, Jobs, ModelFolder, OutFile, Reading


@reads_broker
def backfill(
    *,
    cluster: Cluster | None,
    model: ModelFolder,
    files: EventFiles,
    out: OutFile,
    ranking: Ranking,
    as_of: AsOf = None,
    jobs: Jobs = None,
    reading: Reading,
) -> None:
    """Write every keyword's listing, from files or from a replay of the topics.

    The result is what a worker would publish for the same records.
    """
    from sakuin.files import atomic_write
    from sakuin_stream.cli.backfilling import backfilled
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    settings, time = ranking.settings(), reading.time(as_of)
    written = empty = 0
    with open_inputs(reading, out=out) as inputs, atomic_write(out) as file:
        for page in backfilled(model, files, cluster, inputs, settings, time, jobs):
            file.write(page.json + b"\n")
            written += 1
            empty += not page.entries
    say(f"listings: {written:,} written, {empty:,} of them empty ({out})")
