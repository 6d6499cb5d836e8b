"""The choices that training leaves open. One default is meant to serve every site."""

from dataclasses import dataclass, field

from sakuin.clicks.space import ReaderMethod
from sakuin.embedding.words import WordsConfig
from sakuin.text import Boilerplate


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainConfig:
    seed: int = 0
    max_articles: int = 20_000
    """Of more than this, a sample is used."""
    boilerplate: Boilerplate | None = None
    """What to remove from every article. By default it is found in the articles."""
    words: WordsConfig = field(default_factory=WordsConfig)
    reader_space: ReaderMethod = "als"
