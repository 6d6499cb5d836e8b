"""Building a model from articles, keywords and clicks, with no labels."""

from sakuin.training.config import TrainConfig
from sakuin.training.pipeline import train

__all__ = ["TrainConfig", "train"]
