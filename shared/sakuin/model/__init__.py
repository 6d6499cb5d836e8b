"""The frozen model, and its folder."""

from sakuin.model.keyword_set import KeywordSet
from sakuin.model.model import Model
from sakuin.model.results import Encoded, Matches

__all__ = ["Encoded", "KeywordSet", "Matches", "Model"]
