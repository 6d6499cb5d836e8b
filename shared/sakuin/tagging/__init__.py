"""Tags and keyphrases, ranked by EmbedRank with maximal marginal relevance."""

from sakuin.tagging.phrases import Phrase, keyphrases
from sakuin.tagging.tags import tag

__all__ = ["Phrase", "keyphrases", "tag"]
