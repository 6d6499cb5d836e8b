"""Finding where articles name keywords."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from sakuin.events import Keyword
from sakuin.text.characters import DIGIT, LETTER, fold, normalize_long, to_text
from sakuin.text.documents import Documents, Passages


@dataclass(frozen=True, slots=True)
class Mentions:
    """Parallel arrays, one entry for each article and keyword that it mentions, in that order."""

    article: NDArray[np.int32]
    keyword: NDArray[np.int32]
    in_title: NDArray[np.int32]
    in_body: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.article)


@dataclass(frozen=True, slots=True)
class Span:
    """`text[start:end]` mentions the keyword at this position in the finder."""

    start: int
    end: int
    keyword: int


class MentionFinder:
    def __init__(self, keywords: Sequence[Keyword]) -> None:
        self._count = max(len(keywords), 1)
        pairs = {
            (fold(normalize_long(name)), i)
            for i, keyword in enumerate(keywords)
            for name in (keyword.keyword, *keyword.synonyms)
            if name.strip()
        }
        self._owners = [i for _, i in sorted(pairs)]
        self._automaton = AhoCorasick([name for name, _ in sorted(pairs)])

    def _locate(self, passages: Passages) -> list[Span]:
        spaced = ((passages.kinds == DIGIT) | (passages.kinds == LETTER)).tolist()
        hits = self._automaton.find_matches_as_indexes(to_text(passages.folded), overlapping=True)
        return [
            Span(start, end, self._owners[pattern])
            for pattern, start, end in hits
            if not (spaced[start - 1] and spaced[start]) and not (spaced[end - 1] and spaced[end])
        ]

    def find(self, documents: Documents) -> Mentions:
        spans = self._locate(documents.passages)
        start, keyword = np.array([(s.start, s.keyword) for s in spans], np.int64).reshape(-1, 2).T
        passage = np.searchsorted(documents.passages.starts, start, "right") - 1
        pairs, inverse = np.unique(passage // 2 * self._count + keyword, return_inverse=True)
        counts = np.bincount(2 * inverse + passage % 2, minlength=2 * len(pairs))
        columns = (*np.divmod(pairs, self._count), counts[::2], counts[1::2])
        return Mentions(*(column.astype(np.int32) for column in columns))

    def spans(self, text: str) -> list[Span]:
        return self._locate(Passages.of([normalize_long(text)]))
