from sakuin_stream.cli.options.broker import OptionalBroker
from sakuin_stream.cli.options.common import AsOf, Jobs, ModelFolder, OutFile, Reading
from sakuin_stream.cli.options.listing import EventFiles, Ranking


def backfill(
    *,
    model: ModelFolder,
    files: EventFiles,
    out: OutFile,
    ranking: Ranking,
    as_of: AsOf = None,
    jobs: Jobs = None,
    reading: Reading,
    broker: OptionalBroker,
) -> None:
    """Write every keyword's listing, from files or from a replay of the topics.

    The result is what a worker would publish for the same records.
    """
    from sakuin.files import atomic_write
    from sakuin_stream.cli.backfilling import backfilled
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    cluster, settings, time = broker.cluster(), ranking.settings(), reading.time(as_of)
    written = empty = 0
    with open_inputs(reading, out=out) as inputs, atomic_write(out) as file:
        for page in backfilled(model, files, cluster, inputs, settings, time, jobs):
            file.write(page.json + b"\n")
            written += 1
            empty += not page.entries
    say(f"listings: {written:,} written, {empty:,} of them empty ({out})")
