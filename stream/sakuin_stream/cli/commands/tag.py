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
    from dataclasses import replace

    from sakuin.embedding.encoder import SentenceEncoder
    from sakuin.events import Article, to_json
    from sakuin.files import atomic_write
    from sakuin.index.batches import article_batches
    from sakuin.index.catalog import Catalog
    from sakuin.index.versions import in_order, winners
    from sakuin.model import Model
    from sakuin.tagging import keyphrases
    from sakuin.tagging import tag as tag_batch
    from sakuin_stream.cli.inputs import open_inputs
    from sakuin_stream.cli.output import say

    with open_inputs(reading, out=out) as inputs, atomic_write(out) as file:
        records = inputs.articles(articles)
        trained = Model.load(model)
        live = Catalog.of([*trained.keywords, *inputs.keywords(keywords)]).keywords
        keyword_set = trained.keyword_set(live.values())
        embedding = SentenceEncoder(encoder) if encoder else None

        # Which version of an id wins is known only at the end, so lines wait, without the text.
        lines: list[bytes] = []
        versions: list[Article] = []
        for batch in article_batches(records, lambda article: article):
            encoded = trained.encode(batch)
            matches = trained.match(encoded, keyword_set)
            tagged = tag_batch(trained, encoded, keyword_set, matches, embedding)
            if phrases:
                found = keyphrases(trained, batch, phrases, embedding)
                pairs = zip(tagged, found, strict=True)
                lines += (to_json({"id": t.id, "tags": t.tags, "phrases": p}) for t, p in pairs)
            else:
                lines += map(to_json, tagged)
            versions += (replace(article, title="", body="") for article in batch)
        kept = [won for won in winners(in_order(versions)).values() if not won.article.deleted]
        file.writelines(lines[won.arrival.offset] + b"\n" for won in kept)
    say(f"tags: {len(kept):,} articles written ({out})")
