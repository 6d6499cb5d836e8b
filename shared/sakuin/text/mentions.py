"""Finding where articles name keywords.

One automaton holds every spelling of every keyword and runs over the text, both folded and
without joiners. Each occurrence is then judged in its surroundings, and verdicts are remembered.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation
from numpy.typing import NDArray

from sakuin.events import Keyword
from sakuin.text.boundaries import is_mention
from sakuin.text.characters import JOINER, LETTER, normalize_long, origins, to_text
from sakuin.text.documents import END, Documents, Passages
from sakuin.text.english import STOP_WORDS
from sakuin.text.spellings import Spelling, spellings_of
from sakuin.text.surroundings import Places, follows_negation, surroundings

_MAX_VERDICTS = 200_000
_MAX_JOINERS = 3  # for each other character of an occurrence
_CASES_AT_ONCE = 1 << 16  # as Python objects they take ten times the memory
_MAX_DFA_CHARACTERS = 20_000  # a DFA is the fastest automaton, and by far the largest


@dataclass(frozen=True, slots=True)
class Mentions:
    """Parallel arrays with an entry for each article and keyword that it mentions, so sorted."""

    article: NDArray[np.int32]
    keyword: NDArray[np.int32]
    in_title: NDArray[np.int32]
    in_body: NDArray[np.int32]
    first: NDArray[np.int32]
    """How many characters of title and body come before the first mention."""

    def __len__(self) -> int:
        return len(self.article)


@dataclass(frozen=True, slots=True)
class Span:
    """`text[start:end]` mentions the keyword at this position in the finder."""

    start: int
    end: int
    keyword: int


def _bare_forms(spellings: Sequence[Spelling]) -> list[str]:
    """Spellings as the automaton sees them."""
    passages = Passages.of(spelling.text for spelling in spellings)
    return to_text(passages.folded[passages.kinds != JOINER]).split(END)[:-1]


def _keyword_spellings(keyword: Keyword) -> list[Spelling]:
    return [one for name in (keyword.keyword, *keyword.synonyms) for one in spellings_of(name)]


class _Verdicts(dict[tuple[int, int, int, str], bool]):
    """(spelling, start, end, surroundings) to whether that is a mention."""

    def __init__(self, spellings: Sequence[Spelling]) -> None:
        self._spellings = spellings

    def __missing__(self, key: tuple[int, int, int, str]) -> bool:
        spelling, start, end, text = key
        if len(self) >= _MAX_VERDICTS:
            self.clear()
        verdict = is_mention(self._spellings[spelling], text[:start], text[start:end], text[end:])
        self[key] = verdict
        return verdict


class MentionFinder:
    """Needs no model. What it finds for one keyword never depends on the others."""

    def __init__(self, keywords: Sequence[Keyword]) -> None:
        spelled = [_keyword_spellings(keyword) for keyword in keywords]
        spellings = list(chain.from_iterable(spelled))
        owners = np.repeat(np.arange(len(keywords)), np.fromiter(map(len, spelled), np.int64))
        patterns = _bare_forms(spellings)
        usable = [i for i, pattern in enumerate(patterns) if pattern]
        spellings, patterns = [spellings[i] for i in usable], [patterns[i] for i in usable]
        is_small = sum(map(len, patterns)) < _MAX_DFA_CHARACTERS
        self._automaton = AhoCorasick(
            patterns,
            store_patterns=False,
            implementation=Implementation.DFA if is_small else Implementation.ContiguousNFA,
        )
        self._count = max(len(keywords), 1)
        self._owners = owners[usable]
        self._verdicts = _Verdicts(spellings)
        self._dashed = np.array([one.dashed for one in spellings], np.bool_)
        self._needs_neighbours = np.array(
            [bool(one.capitals) and one.text.lower() in STOP_WORDS for one in spellings], np.bool_
        )

    def find(self, documents: Documents) -> Mentions:
        keyword, start, _ = self._locate(documents.passages)
        starts = documents.passages.starts
        passage = starts.searchsorted(start, "right") - 1
        keys = (passage >> 1) * self._count + keyword
        pairs, earliest, pair = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(2 * pair + (passage & 1), minlength=2 * len(pairs))
        article, keyword = np.divmod(pairs, self._count)
        first = start[earliest] - starts[2 * article]
        columns = (article, keyword, counts[::2], counts[1::2], first)
        return Mentions(*(column.astype(np.int32) for column in columns))

    def spans(self, text: str) -> list[Span]:
        """The mentions in a plain text, in reading order. Those of two keywords may overlap."""
        normal = normalize_long(text)
        keywords, starts, ends = self._locate(Passages.of([normal]))
        found = sorted(zip(starts.tolist(), ends.tolist(), keywords.tolist(), strict=True))
        if normal == text or not found:
            return [Span(*span) for span in found]
        origin = origins(text)
        return [Span(origin[start][0], origin[end - 1][1], k) for start, end, k in found]

    def parts_of(self, names: Sequence[str]) -> tuple[Places, Places]:
        """Positions in `names`, and the keywords that each mentions in less than its whole."""
        passages = Passages.of(normalize_long(name).strip() for name in names)
        keyword, start, end = self._locate(passages)
        row = passages.starts.searchsorted(start, "right") - 1
        is_part = end - start < np.diff(passages.starts)[row] - 1
        return row[is_part], keyword[is_part]

    def _locate(self, passages: Passages) -> tuple[Places, Places, Places]:
        """The keyword, start and end of each mention, by keyword and then start."""
        kinds = passages.kinds
        places = np.flatnonzero(kinds != JOINER)
        bare = passages.folded.take(places)
        spelling, bare_start, bare_end = self._occurrences(to_text(bare))
        if not len(spelling):
            return spelling, bare_start, bare_end
        start, end = places[bare_start], places[bare_end - 1] + 1

        # Most occurrences in English lie inside a longer word, and need no verdict of their own.
        kept = ~((kinds[start] == LETTER) & (kinds[start - 1] == LETTER))
        kept &= ~((kinds[end - 1] == LETTER) & (kinds[end] == LETTER))
        joiners = (end - start) - (bare_end - bare_start)
        kept &= (joiners <= _MAX_JOINERS * (bare_end - bare_start)) & (
            joiners >= self._dashed[spelling]
        )
        spelling, start, end = spelling[kept], start[kept], end[kept]

        negated = follows_negation(bare, bare_start[kept])
        left, right = surroundings(passages, start, end, negated, self._needs_neighbours[spelling])
        cases = np.stack((spelling, start - left, end - left, left, right))
        kept = np.empty(len(spelling), np.bool_)
        for at in range(0, len(kept), _CASES_AT_ONCE):
            kept[at : at + _CASES_AT_ONCE] = self._judge(
                passages, cases[:, at : at + _CASES_AT_ONCE]
            )
        return _without_overlaps(self._owners[spelling[kept]], start[kept], end[kept], len(kinds))

    def _occurrences(self, bare: str) -> tuple[Places, Places, Places]:
        hits = self._automaton.find_matches_as_indexes(bare, overlapping=True)
        found = np.fromiter(chain.from_iterable(hits), np.int64, 3 * len(hits))
        return found[::3], found[1::3], found[2::3]

    def _judge(self, passages: Passages, cases: Places) -> list[bool]:
        spelling, start, end, left, right = cases.tolist()
        texts = map(passages.joined.__getitem__, map(slice, left, right, strict=True))
        return list(map(self._verdicts.__getitem__, zip(spelling, start, end, texts, strict=True)))


def _without_overlaps(
    keyword: Places, start: Places, end: Places, length: int
) -> tuple[Places, Places, Places]:
    """Spellings and synonyms of a keyword in one place are one mention: the first and longest."""
    order = np.lexsort((-end, start, keyword))
    keyword, start, end = keyword[order], start[order], end[order]
    shift = keyword * length
    kept = np.ones(len(keyword), np.bool_)
    kept[1:] = (start + shift)[1:] >= np.maximum.accumulate(end + shift)[:-1]
    return keyword[kept], start[kept], end[kept]
