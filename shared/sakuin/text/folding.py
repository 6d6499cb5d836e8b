"""What counts as the same character.

Two steps. *Normalising* removes differences that a reader does not notice or that never carry
meaning: width, invisible characters, old kanji. *Folding* also removes case and accents, one
character for one, so that a position in folded text is the same in normalised text.
"""

import re
import unicodedata
from functools import lru_cache

from sakuin.text.kanji import MODERN_KANJI

_REPLACED = {
    **dict.fromkeys("‐‑‒–—―−⁃﹘", "-"),
    **dict.fromkeys("‘’ʼ´′", "'"),
    **dict.fromkeys("·•‧∙", "・"),
    **dict.fromkeys("\n\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\x00\u034f\u115f\u1160\u3164\uffa0", ""),
    "\t": "\t",
    "〜": "~",
    "゛": "\u3099",  # typed after a kana in place of the combining mark
    "゜": "\u309a",
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    **MODERN_KANJI,
}
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴュ": "ビュ", "ヴ": "ブ"}
_V_SOUND = re.compile("|".join(_V_SOUNDS))
_MARK_AS_HYPHEN = re.compile("ー(?<=[A-Za-z0-9α-ω]ー)")  # looking behind last is much faster
_FOLDED = dict(zip("ァィゥェォヵヶヂヅヰヱøłđı", "アイウエオカケジズイエoldi", strict=True))


def normalize_character(character: str) -> str:
    """NFKC for one character, except where that would glue a symbol to the word beside it."""
    if character in _REPLACED:
        return _REPLACED[character]
    category = unicodedata.category(character)
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if category == "Cc":
        return " "
    if category == "Cs":
        return "\ufffd"
    # As letters and digits, these would turn Opdivo™ into OpdivoTM and ①2型 into 12型.
    if unicodedata.decomposition(character).startswith(("<super>", "<circle>", "<fraction>")):
        return character
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) > 1 and not any(map(str.isalnum, plain)):
        return character
    return "".join(_REPLACED.get(part, part) for part in plain)


@lru_cache(maxsize=1 << 14)
def _normalize_code(code: int) -> str:
    return normalize_character(chr(code))


def normalize_characters(text: str) -> str:
    """The first half of `normalize`: each character alone."""
    return text.translate({code: _normalize_code(code) for code in map(ord, set(text))})


def respell(text: str) -> str:
    """The rules that need two characters: ヴァイオリン as バイオリン, COVIDー19 as COVID-19."""
    if "ヴ" in text:
        text = _V_SOUND.sub(lambda found: _V_SOUNDS[found[0]], text)
    return _MARK_AS_HYPHEN.sub("-", text)


def normalize(text: str) -> str:
    """Normalise a short text. `characters.normalize_long` gives the same, faster, for articles."""
    if text.isascii() and text.isprintable():
        return text
    text = normalize_characters(text.replace("\r\n", "\n"))
    return respell(unicodedata.normalize("NFC", text))


def fold_character(character: str) -> str:
    """A normalised character without case, accent or the size of a kana vowel."""
    base = character.casefold()[0]
    if base < "\u0400" or "\u1e00" <= base < "\u2000":  # Latin and Greek
        base = unicodedata.normalize("NFD", base)[0]
    return _FOLDED.get(base, base)


def keyword_key(keyword: str) -> str:
    """A keyword's identity: those that differ only in width, case or spacing are one keyword."""
    return " ".join(normalize(normalize(keyword).casefold()).split())
