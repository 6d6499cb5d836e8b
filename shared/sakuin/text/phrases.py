"""Learned phrases: pairs of terms that are read as one term."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sakuin.text.segmenter import Segments
from sakuin.text.vocabulary import Vocabulary


def with_phrases(vocabulary: Vocabulary, pairs: Sequence[tuple[int, int]]) -> Vocabulary:
    """Each pair becomes a term, after all the others."""
    terms, labels, pairs = vocabulary.terms, vocabulary.labels, sorted(pairs)

    def label(first: str, second: str) -> str:
        return f"{first} {second}" if (first[-1] + second[0]).isascii() else first + second

    return replace(
        vocabulary,
        terms=(*terms, *(f"{terms[first]} {terms[second]}" for first, second in pairs)),
        labels=(*labels, *(label(labels[first], labels[second]) for first, second in pairs)),
        phrases=pairs,
    )


class PhraseJoiner:
    def __init__(self, vocabulary: Vocabulary) -> None:
        pairs = np.array(vocabulary.phrases, np.int64).reshape(-1, 2)
        self._words = len(vocabulary.terms) - len(pairs)
        self._keys = pairs[:, 0] * self._words + pairs[:, 1]

    def join(self, segments: Segments) -> Segments:
        """From left to right, and never from one passage into the next."""
        if not len(self._keys):
            return segments
        tokens, offsets = segments.tokens.copy(), segments.offsets
        keys = tokens[:-1].astype(np.int64) * self._words + tokens[1:]
        phrases = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        starts = np.flatnonzero(self._keys[phrases] == keys)
        starts = starts[~np.isin(starts, offsets - 1)]
        # In a chain of overlapping pairs, every other one is joined.
        chains = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
        starts = starts[(starts - chains) % 2 == 0]
        tokens[starts] = self._words + phrases[starts]
        return replace(
            segments,
            tokens=np.delete(tokens, starts + 1),
            offsets=offsets - starts.searchsorted(offsets),
        )
