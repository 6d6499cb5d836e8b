"""Scoring an article for a keyword: profiles, candidates, features and the reranker."""

from sakuin.ranking.scores import DEFAULT_MIN_SCORE, Evidence

__all__ = ["DEFAULT_MIN_SCORE", "Evidence"]
