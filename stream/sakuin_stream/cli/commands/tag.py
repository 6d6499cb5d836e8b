from typing import Annotated

import typer

from sakuin_stream.cli.options import ArticlesFile, ModelFolder, OptionalKeywords, OutFile, Reading


def tag(
    *,
    model: ModelFolder,
    articles: ArticlesFile,
    keywords: OptionalKeywords = None,
    out: OutFile,
    phrases: Annotated[
        int, typer.Option(min=0, max=1000, metavar="N", help="Also extract N free keyphrases.")
    ] = 0,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Embed with this sentence encoder: a folder or a hub model."
        ),
    ] = None,
    reading: Reading,
) -> None:
    """Write each article's tags: the keywords that it mentions, best first."""
    from sakuin.embedding.encoder import SentenceEncoder
    from sakuin.files import atomic_write
    from sakuin.index.catalog import Catalog
    from sakuin.index.tag_lines import tag_lines
    from sakuin.model import Model
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    with open_inputs(reading, out=out) as inputs, atomic_write(out) as file:
        records = inputs.articles(articles)
        trained = Model.load(model)
        live = Catalog.of(trained.keywords).with_keywords(inputs.keywords(keywords)).keywords
        embedding = SentenceEncoder(encoder) if encoder else None
        lines = tag_lines(trained, records, live.values(), phrases, embedding)
        file.writelines(line + b"\n" for line in lines)
    say(f"tags: {len(lines):,} articles written ({out})")
