from typing import Annotated

import typer

from sakuin_stream.cli.options.common import (
    ArticlesFile,
    Jobs,
    ModelFolder,
    OptionalKeywords,
    OutFile,
    Reading,
)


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
    jobs: Jobs = None,
    reading: Reading,
) -> None:
    """Write each article's tags: the keywords that it mentions, best first."""
    from sakuin.files import atomic_write
    from sakuin.index.tag_lines import tag_lines
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    written = 0
    with open_inputs(reading, out=out) as inputs, atomic_write(out) as file:
        records, added = inputs.articles(articles), [*inputs.keywords(keywords)]
        for line in tag_lines(model, records, added, phrases, encoder, jobs):
            file.write(line + b"\n")
            written += 1
    say(f"tags: {written:,} articles written ({out})")
