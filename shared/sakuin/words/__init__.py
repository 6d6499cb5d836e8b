"""What a model has learned about words, and what its dictionary of keywords lacks."""

from sakuin.words.clusters import list_clusters
from sakuin.words.keywords import suggest_keywords
from sakuin.words.space import WordSpace
from sakuin.words.synonyms import suggest_synonyms

__all__ = ["WordSpace", "list_clusters", "suggest_keywords", "suggest_synonyms"]
