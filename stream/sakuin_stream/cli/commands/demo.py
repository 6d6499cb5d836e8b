import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from sakuin.errors import ConfigError
from sakuin_stream.cli.options.common import (
    OptionalArticles,
    OptionalClicks,
    OptionalKeywords,
    Reading,
)


def demo(
    *,
    articles: OptionalArticles = None,
    keywords: OptionalKeywords = None,
    clicks: OptionalClicks = None,
    folder: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="A new or empty folder for the sample, the model and the listings.",
            show_default="sakuin-demo, numbered if that is taken",
        ),
    ] = None,
    web: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT|off",
            help="Where the console listens.",
            show_default="127.0.0.1:6066, or a free port if that is taken",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="At a terminal, open the console.")] = True,
    reading: Reading,
) -> None:
    """See it all work: train, backfill, then stream through a local Kafka.

    It uses a synthetic sample, or your own --articles, --keywords and --clicks. At a terminal it
    runs until Ctrl-C; elsewhere it ends by itself.
    """
    if (articles or keywords or clicks) and not (articles and keywords):
        raise ConfigError("Give both --articles and --keywords, or no files to use the sample.")
    for name in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[name], signal.default_int_handler)

    from sakuin_stream.demo import tour

    site, folder = tour.prepare(articles, keywords, clicks, folder, reading)
    model = tour.train(site, folder)
    tour.backfill(site, model, folder, is_sample=articles is None)
    tour.stream(site, folder, web, watch=sys.stdout.isatty(), browser=browser)
