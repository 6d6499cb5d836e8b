"""Cutting text into terms with a longest-match automaton, in place of Sudachi.

Japanese is matched against the surface forms that Sudachi met in training. Words of spaced scripts
are cut out whole and stemmed, so a form that training never saw still finds its term.
"""

import re
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation, MatchKind
from numpy.typing import NDArray

from sakuin.text.characters import DIGIT, HIRAGANA, LETTER, to_text
from sakuin.text.documents import END, Passages
from sakuin.text.english import STOP_WORDS, stem

FUNCTION_WORD = -1
_UNKNOWN = -2
_SPACED_WORD = -3
_END = -4

_PLACEHOLDER = "a"  # stands for a whole spaced word, to keep its place among the Japanese ones
_TYPE = "型"  # stays with its number or letter, so that 1型 and 2型 are different terms
_ROMAN_TYPES = {
    roman + _TYPE: f"{n}{_TYPE}" for n, roman in enumerate(("i", "ii", "iii", "iv", "v"), 1)
}
_NOT_A_TERM = re.compile(r"\d{3,}|.{41,}")
_MAX_CACHED_WORDS = 200_000


def spaced_term(word: str) -> str | None:
    """The term of a folded word of a spaced script, or None for a function word."""
    if word in STOP_WORDS or _NOT_A_TERM.fullmatch(word):
        return None
    return _ROMAN_TYPES.get(word) or stem(word)


def split_spaced_words(passages: Passages) -> tuple[list[str], str]:
    """The words of spaced scripts, and the folded text with a placeholder for each."""
    folded, kinds = passages.folded, passages.kinds
    inside = (kinds == DIGIT) | (kinds == LETTER)
    inside[1:-1] |= inside[:-2] & (folded[1:-1] == ord(_TYPE)) & ~inside[2:]
    continues = np.zeros_like(inside)
    continues[1:] = inside[:-1]
    words = to_text(np.where(inside, folded, ord(" "))[inside | continues]).split()
    rest = np.where(inside, ord(_PLACEHOLDER), folded)[~(inside & continues)]
    return words, to_text(rest)


class _WordIds(dict[str, int]):
    """Spaced word to term id, worked out on first sight."""

    def __init__(self, term_id: Callable[[str, int], int]) -> None:
        self._term_id = term_id

    def __missing__(self, word: str) -> int:
        term = spaced_term(word)
        if term is None:
            return FUNCTION_WORD
        if len(self) >= _MAX_CACHED_WORDS:
            self.clear()
        self[word] = term_id = self._term_id(term, _UNKNOWN)
        return term_id


@dataclass(frozen=True, slots=True)
class Segments:
    """Passage i has `tokens[offsets[i] : offsets[i + 1]]`."""

    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]
    known_characters: int


class Segmenter:
    """`surfaces` maps folded Japanese to a position in `vocabulary`, or to `FUNCTION_WORD`."""

    def __init__(self, vocabulary: Sequence[str], surfaces: Mapping[str, int]) -> None:
        patterns = [END, _PLACEHOLDER, *surfaces]
        self._automaton = AhoCorasick(
            patterns,
            MatchKind.LeftmostLongest,
            store_patterns=True,
            implementation=Implementation.ContiguousNFA,
        )
        self._pattern_ids = {pattern: i for i, pattern in enumerate(patterns)}
        self._terms = np.array([_END, _SPACED_WORD, *surfaces.values()], np.int32)
        self._word_ids = _WordIds({term: i for i, term in enumerate(vocabulary)}.get)
        self._word_ids.update(dict.fromkeys(STOP_WORDS, FUNCTION_WORD))
        listed = Passages.of(surfaces)
        counted = np.cumsum(np.r_[0, (listed.kinds >= DIGIT) & (listed.kinds != HIRAGANA)])
        self._lengths = np.r_[0, 0, np.diff(counted[listed.starts])]

    def segment(self, passages: Passages) -> Segments:
        words, rest = split_spaced_words(passages)
        # Stored patterns come back as the same objects, already hashed: far cheaper than tuples.
        patterns = _look_up(self._pattern_ids, self._automaton.find_matches_as_strings(rest))
        terms = self._terms.take(patterns)
        terms[terms == _SPACED_WORD] = word_ids = _look_up(self._word_ids, words)
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        known = self._lengths.take(patterns).sum() + lengths[word_ids != _UNKNOWN].sum()
        kept = terms >= 0
        offsets = np.zeros(len(passages.texts) + 1, np.int64)
        offsets[1:] = np.cumsum(kept)[terms == _END]
        return Segments(terms[kept], offsets, int(known))


def _look_up(ids: Mapping[str, int], keys: Sequence[str]) -> NDArray[np.int32]:
    """Twice as fast as `np.fromiter` over the keys."""
    found = itemgetter(*keys)(ids) if len(keys) > 1 else [ids[key] for key in keys]
    return np.frombuffer(struct.pack(f"{len(keys)}i", *found), np.int32)
