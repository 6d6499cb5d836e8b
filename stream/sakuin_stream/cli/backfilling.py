"""A backfill from whichever source a command was given."""

import gc
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sakuin.errors import ConfigError
from sakuin.index.backfill import Backfill
from sakuin.index.listings import Drawn
from sakuin.index.settings import ListingSettings
from sakuin.index.versions import in_order
from sakuin_stream.cli.inputs import Inputs
from sakuin_stream.cli.options.listing import EventFiles
from sakuin_stream.cli.output import say
from sakuin_stream.kafka.cluster import Cluster


def backfilled(
    model_folder: Path,
    files: EventFiles,
    cluster: Cluster | None,
    inputs: Inputs,
    settings: ListingSettings,
    as_of: datetime | None,
    jobs: int | None = None,
) -> Iterator[Drawn]:
    """Every listing, sorted by keyword. Given a file of articles, the broker is left alone."""
    keywords, edits = [*inputs.keywords(files.keywords)], [*inputs.edits(files.edits)]
    if files.articles:
        articles, clicks = in_order(inputs.articles(files.articles)), inputs.clicks(files.clicks)
    elif cluster and not files.clicks:
        from sakuin_stream.kafka.replay import Replay

        replay = Replay(cluster, inputs.options, inputs.track)
        since = (as_of or datetime.now(UTC)) - settings.feedback_window
        articles, clicks = replay.articles(), replay.clicks(since)
        keywords, edits = replay.keywords() + keywords, replay.edits() + edits
    else:
        raise ConfigError("Give --articles; or --broker, which also supplies the clicks.")

    gc.set_threshold(50_000)  # matches come by the million, and none is part of a cycle
    with closing(Backfill.of(model_folder, articles, keywords, edits, settings, jobs)) as run:
        unmatched = run.add_clicks(clicks)
        if unmatched and not files.articles:  # for files, the inputs' own summary says so
            say(f"{unmatched:,} clicks match no article.", "yellow")
        for done, page in enumerate(run.pages(as_of or datetime.now(UTC))):
            inputs.progress("Drawing listings", done, len(run.catalog.keywords))
            yield page
