from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sakuin_stream.cli.options.common import (
    ArticlesFile,
    AsJson,
    ModelFolder,
    OptionalKeywords,
    Reading,
)

if TYPE_CHECKING:
    from sakuin.words import WordSpace

words = typer.Typer(help="Explore a model's words, and find keywords and synonyms that it lacks.")

Limit = Annotated[int, typer.Option(min=1, metavar="N", help="How many to show.")]


@words.command("neighbours")
def neighbours(
    word: Annotated[list[str], typer.Argument(help="A word or phrase. Several are added up.")],
    *,
    model: ModelFolder,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """The words that are used most like this one."""
    _show({"neighbours": _space(model).nearest(word, limit=limit)}, as_json)


@words.command("analogy")
def analogy(
    a: str, b: str, c: str, *, model: ModelFolder, limit: Limit = 10, as_json: AsJson = False
) -> None:
    """A is to B as C is to what? As in: 日本 東京 フランス."""
    _show({"answers": _space(model).analogy(a, b, c, limit)}, as_json)


@words.command("clusters")
def clusters(
    *,
    model: ModelFolder,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Words for each cluster.")] = 10,
    as_json: AsJson = False,
) -> None:
    """SCDV's clusters of words, those that the keywords use most first."""
    from sakuin.model import Model
    from sakuin.words import list_clusters

    _show({"clusters": list_clusters(Model.load(model), limit)}, as_json)


@words.command("suggest")
def suggest(
    *,
    model: ModelFolder,
    articles: ArticlesFile,
    keywords: OptionalKeywords = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    reading: Reading,
) -> None:
    """Keywords and synonyms that the articles use, and that the model and --keywords lack."""
    from sakuin.index.versions import in_order, winners
    from sakuin.model import Model
    from sakuin.words import suggest_keywords, suggest_synonyms
    from sakuin_stream.cli.inputs import open_inputs

    loaded = Model.load(model)
    with open_inputs(reading) as inputs:
        later = [*inputs.keywords(keywords)]
        newest = winners(in_order(inputs.articles(articles))).values()
        texts = [each.article for each in newest if not each.article.deleted]
        inputs.progress("Looking for keywords")
        found: dict[str, Sequence[Any]] = {
            "keywords": suggest_keywords(loaded, texts, later, limit)
        }
        inputs.progress("Looking for synonyms")
        found["synonyms"] = suggest_synonyms(loaded, texts, later, limit)
    _show(found, as_json)


def _space(folder: Path) -> WordSpace:
    from sakuin.model import Model
    from sakuin.words import WordSpace

    model = Model.load(folder)
    return WordSpace(model.analyzer, model.scdv.word_vectors)


def _show(sections: dict[str, Sequence[Any]], as_json: bool) -> None:
    from sakuin.events import to_json
    from sakuin_stream.cli.tables.records import show_records

    if as_json:
        typer.echo(to_json(sections))
    else:
        show_records(sections)
