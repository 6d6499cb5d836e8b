"""Tags and keyphrases, ranked by EmbedRank with maximal marginal relevance."""

from sakuin.tagging.phrases import keyphrases
from sakuin.tagging.tags import Tagger

__all__ = ["Tagger", "keyphrases"]
