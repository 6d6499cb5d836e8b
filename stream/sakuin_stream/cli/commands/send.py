from typing import Annotated

import typer

from sakuin.errors import ConfigError, DataError
from sakuin_stream.cli.options.broker import BrokerToWrite
from sakuin_stream.cli.options.common import (
    OptionalArticles,
    OptionalClicks,
    OptionalEdits,
    OptionalKeywords,
    Reading,
)


def send(
    *,
    articles: OptionalArticles = None,
    clicks: OptionalClicks = None,
    keywords: OptionalKeywords = None,
    edits: OptionalEdits = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace what editors changed in the console.")
    ] = False,
    reading: Reading,
    broker: BrokerToWrite,
) -> None:
    """Send files to the input topics, which are created if missing.

    Keywords and edits that were changed in the console stay as the editors left them.
    """
    from sakuin.events.values import shown
    from sakuin_stream import kafka
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    if not (articles or clicks or keywords or edits):
        raise ConfigError("Give a file to send: --articles, --clicks, --keywords or --edits.")
    with open_inputs(reading) as inputs:
        sent = kafka.send(
            broker.cluster(),
            articles=inputs.articles(articles),
            clicks=inputs.clicks(clicks),
            keywords=inputs.keywords(keywords),
            edits=inputs.edits(edits),
            overwrite=overwrite,
        )
    for topic, count in sent.counts.items():
        say(f"Sent {count:,} to {topic}.")
    if sent.outdated:
        example = shown(sent.outdated[0].keyword or "every page")
        say(
            f"Left out {len(sent.outdated):,} that editors have changed since, such as the one "
            f"for {example}. --overwrite replaces their changes.",
            "yellow",
        )
    if sent.too_large:
        raise DataError("\n".join([*sent.too_large[:20], "Everything else was sent."]))
