from pathlib import Path
from typing import Annotated, Literal

import typer

from sakuin_stream.cli.options.broker import OptionalBroker
from sakuin_stream.cli.options.common import (
    OptionalArticles,
    OptionalClicks,
    OptionalKeywords,
    Reading,
)
from sakuin_stream.cli.options.words import WordOptions


def train(
    *,
    articles: OptionalArticles = None,
    keywords: OptionalKeywords = None,
    clicks: OptionalClicks = None,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model folder to write.")],
    boilerplate: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Text to remove from every article: an edited copy of a model's list.",
            show_default="found in the articles",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Random seed.")] = 0,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A sentence encoder's folder or hub name, to rank and tag with (extra: encoder).",
        ),
    ] = None,
    reader_space: Annotated[
        Literal["als", "walks"], typer.Option(help="How articles are placed by their readers.")
    ] = "als",
    max_articles: Annotated[
        int, typer.Option(min=50, metavar="N", help="Of more than this, a sample is used.")
    ] = 20_000,
    words: WordOptions,
    reading: Reading,
    broker: OptionalBroker,
) -> None:
    """Train a model on articles, keywords and, if there are any, clicks. It needs no labels."""
    import sakuin
    from sakuin.model.folder import check_destination
    from sakuin.text import Boilerplate
    from sakuin.training.pipeline import train_on_records
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import printable, say

    cluster = broker.cluster()
    check_destination(out)
    config = sakuin.TrainConfig(
        seed=seed,
        max_articles=max_articles,
        boilerplate=Boilerplate.load(boilerplate) if boilerplate else None,
        words=words.config(),
        encoder=encoder,
        reader_space=reader_space,
    )
    with open_inputs(reading) as inputs:
        texts, names, reads = (
            inputs.articles(articles),
            inputs.keywords(keywords),
            inputs.clicks(clicks),
        )
        if cluster and not articles:
            from sakuin_stream.kafka import Replay

            replay = Replay(cluster, inputs.options, inputs.track)
            texts, names = iter(replay.current_articles()), iter([*replay.keywords(), *names])
            reads = reads if clicks else replay.clicks()
        elif not (articles and keywords):
            raise sakuin.ConfigError("Give --articles and --keywords, or --broker.")
        model = train_on_records(texts, names, reads, config, inputs.progress)
        model.save(out)

    if patterns := model.analyzer.boilerplate.patterns:
        example = printable(patterns[0].text)[:40]
        listed = out / "analyzer" / "boilerplate.txt"
        say(f"boilerplate: {len(patterns):,} patterns removed, such as “{example}” ({listed})")
    if unseen := int((model.profiles.support == 0).sum()):
        say(f"keywords in no article: {unseen:,} (they list only articles that mention them)")
    terms = len(model.analyzer.vocabulary)
    say(f"model {model.id}: {len(model.keywords):,} keywords, {terms:,} terms ({out})")
