"""Text as arrays of code points, where one table look-up replaces a Python loop."""

import re
import sys
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sakuin.text import folding

Codes = NDArray[np.uint32]

# The kinds of character. A joiner may stand inside a term or be left out: Wi-Fi, Wi Fi, WiFi.
OTHER, JOINER, DIGIT, LETTER, HIRAGANA, KATAKANA, KANJI = range(7)
JOINERS = " \n-・_'="

_UNFILLED = 0xFFFFFFFF
_IRREGULAR = 0xFFFFFFFE
_MAX_MARKS = 8
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def to_codes(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def to_text(codes: Codes) -> str:
    return str(codes.data, "utf-32-le")


class CodeTable:
    """A function of one character, applied to arrays. Filled as characters are met."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function
        self._values = np.full(sys.maxunicode + 1, _UNFILLED, np.uint32)

    def __call__(self, codes: Codes) -> Codes:
        values = self._values.take(codes)
        if values.size and values.max() == _UNFILLED:
            for code in np.unique(codes[values == _UNFILLED]).tolist():
                self._values[code] = self._function(chr(code))
            values = self._values.take(codes)
        return values


def kind_of(character: str) -> int:
    """The kind of a normalised character. Every script that spaces its words is `LETTER`."""
    if character in JOINERS:
        return JOINER
    if "ぁ" <= character <= "ゖ" or character in "ゝゞ":
        return HIRAGANA
    if "ァ" <= character <= "ヾ":
        return KATAKANA
    if character in "々〆〇" or unicodedata.name(character, "").startswith("CJK"):
        return KANJI
    category = unicodedata.category(character)
    if category == "Nd":
        return DIGIT
    return LETTER if category in ("Lu", "Ll", "Lt", "Lo", "Mn", "Mc") else OTHER


def _normalized_code(character: str) -> int:
    normal = folding.normalize_character(character)
    # Marks, and the vowels and finals of Hangul, compose with the character before them.
    if len(normal) != 1 or unicodedata.category(normal)[0] == "M" or "ᅡ" <= normal <= "ᇂ":
        return _IRREGULAR
    return ord(normal)


kinds_of = CodeTable(kind_of)
fold_codes = CodeTable(lambda character: ord(folding.fold_character(character)))
_normalize_codes = CodeTable(_normalized_code)
_is_mark = CodeTable(lambda character: unicodedata.combining(character) > 0)


def normalize_long(text: str) -> str:
    """`folding.normalize` in linear time, and many times faster on usual text."""
    if text.isascii() and not _CONTROL.search(text):
        return text
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    codes = _normalize_codes(to_codes(text))
    if codes.max() < _IRREGULAR:
        return folding.respell(to_text(codes))
    codes = to_codes(folding.normalize_characters(text))
    # Composing sorts each run of marks in quadratic time, so cut runs that no language has.
    places = np.arange(len(codes))
    marks = places - np.maximum.accumulate(np.where(_is_mark(codes), -1, places))
    composed = unicodedata.normalize("NFC", to_text(codes[marks <= _MAX_MARKS]))
    return folding.respell(composed)


def fold(text: str) -> str:
    """Normalised text, folded. The length stays the same."""
    return text.lower() if text.isascii() else to_text(fold_codes(to_codes(text)))


@lru_cache(maxsize=1 << 16)
def _normal_length(text: str) -> int:
    return len(normalize_long(text))


def origins(text: str) -> list[tuple[int, int]]:
    """For each character of `normalize_long(text)`, the start and end of its source in `text`."""
    found: list[tuple[int, int]] = []
    cluster, start, length = "", 0, 0  # characters that normalise together, and into how many
    for i, character in enumerate(text):
        alone = _normal_length(character)
        if not alone:
            continue
        together = _normal_length(cluster + character)
        if together < length + alone or (cluster and unicodedata.combining(character)):
            del found[len(found) - length :]
            cluster, length = (cluster + character)[: 2 * _MAX_MARKS], together
        else:
            cluster, start, length = character, i, alone
        found += [(start, i + 1)] * length
    return found
