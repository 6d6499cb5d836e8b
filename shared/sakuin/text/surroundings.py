"""How much of the text round each occurrence can affect whether it is a mention.

Mostly none does. Keeping it that small lets one verdict serve every like occurrence, so Sudachi
is seldom asked.
"""

import numpy as np
from numpy.typing import NDArray

from sakuin.text.boundaries import NEGATIONS
from sakuin.text.characters import DIGIT, HIRAGANA, KANJI, LETTER, CodeTable
from sakuin.text.documents import Passages

Places = NDArray[np.int64]

_NEAR = 5
_WIDE = 12

_NEGATES, _IN_NUMBER, _PARTICLE, _SYMBOL = range(1, 5)
_ROLES = {
    **dict.fromkeys(NEGATIONS, _NEGATES),
    **dict.fromkeys(".,", _IN_NUMBER),
    **dict.fromkeys("のはがをにでともやへかなださ", _PARTICLE),
    **dict.fromkeys("+#&", _SYMBOL),
}
_role_of = CodeTable(lambda character: _ROLES.get(character, 0))


def surroundings(
    passages: Passages,
    start: Places,
    end: Places,
    negated: NDArray[np.bool_],
    wide: NDArray[np.bool_],
) -> tuple[Places, Places]:
    """Where each occurrence's surroundings start and end, never past its own passage."""
    kinds, folded = passages.kinds, passages.folded
    runs = np.concatenate(([0], np.flatnonzero(kinds[1:] != kinds[:-1]) + 1, [len(kinds)]))
    first, last, before, after = kinds[start], kinds[end - 1], kinds[start - 1], kinds[end]

    # Japanese has no spaces, so a word may go on through its script, and hiragana through any.
    left = np.minimum(start - runs[runs.searchsorted(start, "right") - 1], _WIDE) * (
        first > HIRAGANA
    )
    near = negated | ((first == HIRAGANA) & (before >= HIRAGANA))
    near |= _is_spaced(first) & _is_spaced(before)
    near |= (first == DIGIT) & (_role_of(folded[start - 1]) == _IN_NUMBER)
    left = np.where(wide, _WIDE, np.maximum(left, _NEAR * near))

    run_end = np.where(last > HIRAGANA, runs[runs.searchsorted(end - 1, "right")], end)
    right = np.minimum(run_end - end, _WIDE)
    role = _role_of(folded[run_end])
    # A kanji before hiragana may be a verb's stem, unless a particle follows a longer word.
    has_ending = (last == KANJI) & (kinds[run_end] == HIRAGANA) & (right < 2)
    right += has_ending * np.where(run_end - start == 1, 3, 2 * (role != _PARTICLE))
    near = (last == HIRAGANA) & (after >= HIRAGANA)
    near |= _is_spaced(last) & (_is_spaced(after) | (role == _SYMBOL))
    near |= (last == DIGIT) & (role == _IN_NUMBER)
    right = np.where(wide, _WIDE, np.maximum(right, _NEAR * near))

    passage = passages.starts.searchsorted(start, "right")
    return (
        np.maximum(start - left, passages.starts[passage - 1]),
        np.minimum(end + right, passages.starts[passage] - 1),
    )


def follows_negation(bare: NDArray[np.uint32], start: Places) -> NDArray[np.bool_]:
    """Whether 非 or non comes before each place in text without its joiners."""
    one, two, three = (bare.take(start - back, mode="wrap") for back in (1, 2, 3))
    is_non = (one == ord("n")) & (two == ord("o")) & (three == ord("n"))
    return np.asarray(is_non | (_role_of(one) == _NEGATES))


def _is_spaced(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray((kinds == DIGIT) | (kinds == LETTER))
