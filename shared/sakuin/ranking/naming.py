"""Which terms of the vocabulary stand for a keyword itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sakuin.arrays import Rows, Sparse, from_rows
from sakuin.events import Article, Keyword
from sakuin.text import Analyzer, Documents, MentionFinder


@dataclass(frozen=True)
class Naming:
    """The ways to name one keyword in terms."""

    phrases: list[Rows]
    """The terms of each name that the vocabulary covers whole."""
    containing: Rows
    """Terms that mention the keyword on their own, as 肺癌 does 癌."""

    @cached_property
    def terms(self) -> Rows:
        return np.unique(np.concatenate([self.containing, *self.phrases]))


class Namer:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer

    @cached_property
    def _labels(self) -> Documents:
        return self._analyzer.read([Article("", label) for label in self._analyzer.labels])

    def namings(self, keywords: Sequence[Keyword], finder: MentionFinder) -> list[Naming]:
        found = finder.find(self._labels)
        shape = (len(keywords), len(self._analyzer.labels))
        containing = Sparse((found.in_title, (found.keyword, found.article)), shape=shape)
        parts = np.split(containing.indices, containing.indptr[1:-1])
        return [Naming(self._phrases(one), part) for one, part in zip(keywords, parts)]  # noqa: B905

    def _phrases(self, keyword: Keyword) -> list[Rows]:
        # A name known only in part would pass for that part: "xyzzy therapy" for "therapy".
        names = (keyword.keyword, *keyword.synonyms)
        read = (self._analyzer.read([Article("", name)]) for name in names)
        return [np.unique(n.tokens) for n in read if len(n.tokens) and n.unknown_share() < 0.1]


def name_matrix(namings: Sequence[Naming], vocabulary_size: int) -> Sparse:
    """Keywords × terms: 1 for each term of the keyword's names."""
    terms = [np.unique(np.concatenate([one.containing[:0], *one.phrases])) for one in namings]
    return from_rows(terms, [np.ones(len(one), np.float32) for one in terms], vocabulary_size)
