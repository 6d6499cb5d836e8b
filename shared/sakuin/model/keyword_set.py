"""Keywords made ready for matching: the model's own, and any that came later."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sakuin.arrays import Floats, Rows
from sakuin.events import Keyword
from sakuin.ranking.naming import Namer
from sakuin.ranking.profiles import Profiles, Sample
from sakuin.text import Analyzer, MentionFinder, keyword_key


@dataclass(frozen=True)
class KeywordSet:
    keywords: tuple[Keyword, ...]
    profiles: Profiles
    finder: MentionFinder

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(keyword_key(keyword.keyword) for keyword in self.keywords)

    @property
    def vectors(self) -> Floats:
        return self.profiles.float_vectors


class KeywordSets:
    """Builds sets for one model. A keyword's profile never depends on its company."""

    def __init__(
        self, keywords: tuple[Keyword, ...], profiles: Profiles, analyzer: Analyzer, sample: Sample
    ) -> None:
        self.own = KeywordSet(keywords, profiles, MentionFinder(keywords))
        self._namer = Namer(analyzer)
        self._sample = sample
        self._largest = self.own
        self._remembered = lru_cache(maxsize=8)(self._build)

    def get(self, keywords: tuple[Keyword, ...]) -> KeywordSet:
        return self.own if keywords == self.own.keywords else self._remembered(keywords)

    @cached_property
    def _trained(self) -> dict[str, int]:
        """New synonyms do not undo what training learned of a keyword."""
        support = self.own.profiles.support
        return {key: row for row, key in enumerate(self.own.keys) if support[row]}

    def _build(self, keywords: tuple[Keyword, ...]) -> KeywordSet:
        # A live catalog changes by a keyword at a time, so the last large set has nearly all.
        known = self._largest
        known_rows = {keyword: row for row, keyword in enumerate(known.keywords)}
        sources: tuple[list[int], list[int], list[int]] = ([], [], [])
        places: tuple[list[int], list[int], list[int]] = ([], [], [])
        for place, keyword in enumerate(keywords):
            if keyword in known_rows:
                part, row = 0, known_rows[keyword]
            elif (key := keyword_key(keyword.keyword)) in self._trained:
                part, row = 1, self._trained[key]
            else:
                part, row = 2, place
            sources[part].append(row)
            places[part].append(place)
        finder = MentionFinder(keywords)
        new = [keywords[place] for place in places[2]]
        parts = [
            known.profiles[_rows(sources[0])],
            self.own.profiles[_rows(sources[1])],
            self._fit(new, finder if len(new) == len(keywords) else MentionFinder(new)),
        ]
        order = np.argsort(_rows([*places[0], *places[1], *places[2]]))
        built = KeywordSet(keywords, Profiles.stack(parts)[order], finder)
        if 2 * len(keywords) > len(known.keywords):
            self._largest = built
        return built

    def _fit(self, keywords: Sequence[Keyword], finder: MentionFinder) -> Profiles:
        namings = self._namer.namings(keywords, finder) if keywords else []
        return self._sample.fit(map(self._sample.mention_strength, namings), namings)


def _rows(positions: list[int]) -> Rows:
    return np.array(positions, np.int64)
