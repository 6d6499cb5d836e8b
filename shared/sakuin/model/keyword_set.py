"""Keywords made ready for matching: the model's own, and any that came later."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sakuin.arrays import Floats, Rows
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.embedding.texts import embed_sentences
from sakuin.events import Keyword
from sakuin.ranking.naming import Namer
from sakuin.ranking.profiles import Profiles
from sakuin.ranking.sample import Sample
from sakuin.text import Analyzer, MentionFinder, keyword_key


@dataclass(frozen=True)
class KeywordSet:
    keywords: tuple[Keyword, ...]
    profiles: Profiles
    finder: MentionFinder

    @property
    def vectors(self) -> Floats:
        return self.profiles.float_vectors


class KeywordSets:
    """Builds sets for one model. A keyword's profile never depends on its company."""

    def __init__(
        self,
        keywords: tuple[Keyword, ...],
        profiles: Profiles,
        analyzer: Analyzer,
        sample: Sample,
        encoder: SentenceEncoder | None,
    ) -> None:
        self.own = KeywordSet(keywords, profiles, MentionFinder(keywords))
        self._namer = Namer(analyzer)
        self._sample = sample
        self._encoder = encoder
        self._largest = self.own
        self._remembered = lru_cache(maxsize=4)(self._build)

    def get(self, keywords: tuple[Keyword, ...]) -> KeywordSet:
        return self.own if keywords == self.own.keywords else self._remembered(keywords)

    @cached_property
    def _trained(self) -> dict[str, int]:
        """New synonyms do not undo what training learned of a keyword."""
        rows = np.flatnonzero(self.own.profiles.support).tolist()
        return {keyword_key(self.own.keywords[row].keyword): row for row in rows}

    def _build(self, keywords: tuple[Keyword, ...]) -> KeywordSet:
        # A live catalog changes by a keyword at a time, so the last large set has nearly all.
        last, own = self._largest, self.own
        in_last = {keyword: row for row, keyword in enumerate(last.keywords)}
        rest = [one for one in keywords if one not in in_last]
        keys = {one: keyword_key(one.keyword) for one in rest}
        kept = [one for one in keywords if one in in_last]
        trained = [one for one in rest if keys[one] in self._trained]
        new = [one for one in rest if keys[one] not in self._trained]

        finder = MentionFinder(keywords)
        parts = []
        if kept or not keywords:
            parts.append(last.profiles.take(_rows(in_last[one] for one in kept)))
        if trained:
            parts.append(own.profiles.take(_rows(self._trained[keys[one]] for one in trained)))
        if new:
            parts.append(
                self._fit(new, finder if len(new) == len(keywords) else MentionFinder(new))
            )
        profiles = parts[0]
        if len(parts) > 1:
            places = {one: row for row, one in enumerate([*kept, *trained, *new])}
            profiles = Profiles.stack(parts).take(_rows(places[one] for one in keywords))
        built = KeywordSet(keywords, profiles, finder)
        if 2 * len(keywords) > len(last.keywords):
            self._largest = built
        return built

    def _fit(self, keywords: Sequence[Keyword], finder: MentionFinder) -> Profiles:
        sentences = embed_sentences(self._encoder, (one.keyword for one in keywords), len(keywords))
        return self._sample.fit(self._namer.namings(keywords, finder), sentences)


def _rows(positions: Iterable[int]) -> Rows:
    return np.fromiter(positions, np.int64)
