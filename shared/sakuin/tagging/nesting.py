"""Which keywords are part of others: 癌 of 前立腺癌, but not 京都 of 東京都."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from sakuin.events import Keyword
from sakuin.text.mentions import MentionFinder, bare_forms
from sakuin.text.spellings import spellings_of


def nesting(names: Sequence[str], rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """At [r, i, j], whether `names[rows[r, j]]` is longer than and mentions `names[rows[r, i]]`.

    A -1 in `rows` stands for no name.
    """
    parts, wholes = rows[:, :, None], rows[:, None, :]
    pairs = np.where((parts >= 0) & (wholes >= 0), parts * len(names) + wholes, -1)
    nested = np.isin(pairs, _substrings(names))
    suspects = (divmod(pair, len(names)) for pair in pairs[nested].tolist())
    nested[nested] = [_mentions(names[whole], names[part]) for part, whole in suspects]
    return nested


def _substrings(names: Sequence[str]) -> list[int]:
    """`i * len(names) + j` wherever a spelling of name i lies within the longer name j."""
    forms = [_forms(name) for name in names]
    owners = [i for i, spelled in enumerate(forms) for _ in spelled]
    automaton = AhoCorasick([form for spelled in forms for form in spelled])
    return [
        owners[form] * len(names) + j
        for j, spelled in enumerate(forms)
        for whole in spelled[:1]
        for form, _, _ in automaton.find_matches_as_indexes(whole, overlapping=True)
        if whole not in forms[owners[form]]
    ]


@lru_cache(maxsize=1 << 16)
def _forms(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, bare_forms(spellings_of(name)))))


@lru_cache(maxsize=1 << 16)
def _mentions(text: str, name: str) -> bool:
    return bool(MentionFinder([Keyword(name)]).spans(text))
