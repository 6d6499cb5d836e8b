"""Which terms of the vocabulary stand for a keyword itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sakuin.arrays import Rows, Sparse, from_rows
from sakuin.events import Article, Keyword
from sakuin.text import Analyzer, Documents, MentionFinder

_UNREAD = re.compile(r"\d{3}|[^\w\s'’・･,、‐－-]")
"""What the segmenter passes over, though it tells C++ from C, and Excel 2010 from Excel."""
_KANA_EDGE = re.compile("^[ぁ-ゖ]{2}|[ぁ-ゖ]{3}$")
"""Hiragana that it may take for grammar, though they tell いちご大福 from 大福."""
_OPENING = 4
_KIN_WEIGHT = 0.25


@dataclass(frozen=True)
class Naming:
    """The ways to name one keyword in terms."""

    phrases: list[Rows]
    """The terms of each name that the vocabulary covers whole."""
    containing: Rows
    """Terms that mention the keyword on their own, as 肺癌 does 癌."""
    roots: Rows
    """Terms that are a whole name. Each is a stem, so cognition's covers cognitive."""
    kin: Rows
    """Terms that begin like one of those, where the stemmer falls short: bacterial, bacteria."""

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
        parts = (containing.indices[a:b] for a, b in pairwise(containing.indptr))
        return list(map(self._naming, keywords, parts, strict=True))

    def _naming(self, keyword: Keyword, containing: Rows) -> Naming:
        names = {name: self._terms_of(name) for name in (keyword.keyword, *keyword.synonyms)}
        # An acronym shares its term with the ordinary word: AIDS with aids.
        roots = [one[0] for name, one in names.items() if len(one) == 1 and not name.isupper()]
        phrases = [np.unique(terms) for terms in names.values() if len(terms)]
        kin = {term for root in roots for term in self._kin_of(root)}.difference(roots)
        return Naming(phrases, containing, _sorted(roots), _sorted(kin))

    def _kin_of(self, root: int) -> list[int]:
        stems = self._analyzer.vocabulary
        alike = self._by_opening.get(stems[root][:_OPENING], ())
        return [term for term in alike if _are_kin(stems[root], stems[term])]

    @cached_property
    def _by_opening(self) -> dict[str, list[int]]:
        """Words in Latin letters. Other scripts do not derive words by their endings."""
        terms = defaultdict(list)
        for term, stem in enumerate(self._analyzer.vocabulary):
            if len(stem) >= _OPENING and stem.isascii() and stem.isalpha():
                terms[stem[:_OPENING]].append(term)
        return terms

    def _terms_of(self, name: str) -> Rows:
        """None for a name known only in part, which would pass for that part."""
        read = self._analyzer.read([Article("", name)])
        is_whole = read.unknown_share() < 0.1 and not _UNREAD.search(name)
        has_stray_kana = _KANA_EDGE.search(name) and not self._spells(name, read.tokens)
        return read.tokens if is_whole and not has_stray_kana else read.tokens[:0]

    def _spells(self, name: str, terms: Rows) -> bool:
        labels = "".join(self._analyzer.labels[term] for term in terms)
        return bool(MentionFinder([Keyword(name)]).spans(labels))


def _sorted(terms: Iterable[int]) -> Rows:
    return np.array(sorted(set(terms)), np.int32)


def _are_kin(root: str, other: str) -> bool:
    """Whether they share all of the root, all but a letter of the shorter, or seven letters."""
    enough = min(max(min(len(root), len(other)) - 1, _OPENING + 1), len(root), 7)
    return root.isalpha() and root[:enough] == other[:enough]


def root_matrix(namings: Sequence[Naming], vocabulary_size: int) -> Sparse:
    """Keywords × terms: what one use of the term counts as a use of the keyword's root."""
    roots = term_matrix([naming.roots for naming in namings], vocabulary_size)
    kin = term_matrix([naming.kin for naming in namings], vocabulary_size)
    return roots + kin * np.float32(_KIN_WEIGHT)


def term_matrix(terms: Sequence[Rows], vocabulary_size: int) -> Sparse:
    """Keywords × terms, with 1 for each of the given terms."""
    return from_rows(terms, [np.ones(len(one), np.float32) for one in terms], vocabulary_size)
