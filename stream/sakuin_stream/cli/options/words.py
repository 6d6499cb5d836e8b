"""The options of `sakuin train` that say how word vectors are learned."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from sakuin.errors import ConfigError

if TYPE_CHECKING:
    from sakuin.embedding.words import WordsConfig


def _count(text: str, most: int) -> Any:
    return typer.Option(min=1, max=most, metavar="N", help=text)


def _vectors(text: str) -> Any:
    return typer.Option(metavar="FILE", exists=True, dir_okay=False, help=text)


@dataclass(frozen=True)
class WordOptions:
    """None leaves a choice to `WordsConfig`, which is too heavy to import for --help."""

    word_objective: Annotated[
        Literal["negative", "hierarchical"] | None,
        typer.Option(help="Skip-gram with negative sampling (default) or hierarchical softmax."),
    ] = None
    word_dimensions: Annotated[int | None, _count("The length of a word vector.", 1000)] = None
    word_window: Annotated[int | None, _count("Words of context on each side.", 100)] = None
    word_negatives: Annotated[int | None, _count("Negative samples for each pair.", 100)] = None
    word_epochs: Annotated[int | None, _count("Passes over the text.", 1000)] = None
    subsample: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Often skip words more frequent than this; 0 for none."),
    ] = None
    learn_phrases: Annotated[
        bool, typer.Option("--learn-phrases", help="Make one term of two that go together.")
    ] = False
    subwords: Annotated[
        bool, typer.Option("--subwords", help="Learn from parts of words too, as fastText does.")
    ] = False
    vectors: Annotated[
        Path | None, _vectors("Start from these vectors, in word2vec's format: text, or *.bin.")
    ] = None
    gensim_vectors: Annotated[
        Path | None,
        _vectors("Start from a file that gensim saved. It is a pickle and can run code: trust it."),
    ] = None

    def config(self) -> WordsConfig:
        from sakuin.embedding.pretrained import Pretrained
        from sakuin.embedding.words import WordsConfig

        if sum(map(bool, (self.vectors, self.gensim_vectors, self.word_dimensions))) > 1:
            raise ConfigError("Give only one of --vectors, --gensim-vectors and --word-dimensions.")
        chosen: dict[str, Any] = {
            "objective": self.word_objective,
            "dimensions": self.word_dimensions,
            "window": self.word_window,
            "negative": self.word_negatives,
            "epochs": self.word_epochs,
            "subsample": self.subsample,
            "phrases": self.learn_phrases,
            "subwords": self.subwords,
        }
        if self.vectors:
            chosen["pretrained"] = Pretrained(self.vectors)
        elif self.gensim_vectors:
            chosen["pretrained"] = Pretrained(self.gensim_vectors, "gensim")
        return WordsConfig(**{name: value for name, value in chosen.items() if value is not None})
