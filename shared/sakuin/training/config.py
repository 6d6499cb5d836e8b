"""The choices that training leaves open. One default is meant to serve every site."""

from dataclasses import dataclass, field

from sakuin.clicks.space import ReaderMethod
from sakuin.embedding.words import WordsConfig
from sakuin.errors import ConfigError
from sakuin.ranking.features import FEATURES
from sakuin.ranking.reranker import Loss
from sakuin.text import Boilerplate


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainConfig:
    seed: int = 0
    max_articles: int = 20_000
    """Of more than this, a sample is used."""
    boilerplate: Boilerplate | None = None
    """What to remove from every article. By default it is found in the articles."""
    words: WordsConfig = field(default_factory=WordsConfig)
    encoder: str | None = None
    """The name or folder of a sentence encoder, for tags and as one more feature."""
    reader_space: ReaderMethod = "als"
    features: tuple[str, ...] = ()
    """The reranker's. By default they depend on whether most articles have readers."""
    loss: Loss = "binary:logistic"
    negative_share: float = 0.5
    """How many of the irrelevant candidates the reranker learns from."""
    temperature: float = 0.2
    """Of the draw among them: near 0 takes the closest, and infinity takes any."""

    def __post_init__(self) -> None:
        if unknown := set(self.features) - FEATURES.keys():
            raise ConfigError(f"No feature is named {min(unknown)!r}. Choose from {[*FEATURES]}.")
        if not (self.temperature > 0 and 0 < self.negative_share <= 1):
            raise ConfigError("temperature must be above 0, and negative_share from 0 to 1.")
