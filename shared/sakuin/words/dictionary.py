"""The keywords that suggestions are measured against."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Floats
from sakuin.events import Keyword
from sakuin.index.catalog import Catalog
from sakuin.model import Model
from sakuin.text import MentionFinder
from sakuin.words.space import WordSpace

_PHRASES_AT_ONCE = 512


@dataclass(frozen=True)
class Dictionary:
    keywords: Sequence[Keyword]
    finder: MentionFinder

    @classmethod
    def of(cls, model: Model, later: Sequence[Keyword]) -> Dictionary:
        keywords = tuple(Catalog.of(model.keywords).with_keywords(later).keywords.values())
        return cls(keywords, MentionFinder(keywords))

    def lacking(self, phrases: Sequence[str]) -> list[str]:
        """The phrases that are no keyword and no synonym, however they are spelled."""
        return [
            phrase
            for phrase in phrases
            if all(span.end - span.start < len(phrase) for span in self.finder.spans(phrase))
        ]

    def nearest(
        self, space: WordSpace, phrases: Sequence[str]
    ) -> tuple[list[Keyword | None], Floats]:
        """For each phrase, the most similar keyword and their cosine, or None and 0."""
        vectors = space.embed(phrases)
        if not self.keywords:
            return [None] * len(phrases), np.zeros(len(phrases), np.float32)
        own = space.embed([keyword.keyword for keyword in self.keywords])
        parts = np.array_split(vectors, len(phrases) // _PHRASES_AT_ONCE + 1)
        best = np.concatenate([(part @ own.T).argmax(axis=1) for part in parts])
        cosines = np.vecdot(vectors, own[best]).clip(0)
        like = [self.keywords[k] if c else None for k, c in zip(best, cosines, strict=True)]
        return like, cosines
