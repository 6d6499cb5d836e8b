"""When case tells an acronym from an ordinary word: AIDS and aids, but not DNA and dna."""

import re

from sakuin.text import sudachi
from sakuin.text.characters import KATAKANA, kind_of
from sakuin.text.english import STOP_WORDS

_CAPITALS = re.compile(r"(?<![A-Za-z0-9])([A-Z]{1,5})s?(?![A-Za-z0-9]|-[0-9])")
_ONSET = r"(?:[b-df-hj-np-tv-z]|[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|s[cpt]r|[dt]w|[gk]n|qu)"
_CODA = r"(?:[b-dfghk-npr-txz]|[lnr][b-dfgk-npt]|[cps]t|[cstp]h|[cs]k|[ms]p|mb|ft|xt|gh|gn|ff|zz)"
_MIDDLE = r"[b-df-hj-np-tv-z]{1,2}"
_LOOKS_LIKE_A_WORD = re.compile(
    rf"{_ONSET}?[aeiouy]{{1,3}}w?(?:{_CODA}?s?|{_MIDDLE}[aeiouy]{{1,2}}w?{_CODA}?s?)|[ai]tch|arch"
)


def needed_capitals(name: str) -> tuple[str, ...]:
    """The words of a keyword that text must have in capitals too, as it writes them."""
    if not name.isascii():  # pet検査 can only be PET検査
        return ()
    return tuple(
        found[1]
        for found in _CAPITALS.finditer(name)
        if _is_ambiguous(found[1].lower(), alone=found[0] == name, first=found.start() == 0)
    )


def _is_ambiguous(word: str, *, alone: bool, first: bool) -> bool:
    if len(word) == 1:
        return alone or (word in "ai" and not first)  # vitamin A, and a vitamin a day
    if len(word) == 2:
        return alone or word in STOP_WORDS
    if len(word) == 5:  # too many names look like words, but a common word has a loan in Japanese
        loans = (entry.normalized_form()[0] for entry in sudachi.entries(word))
        return word in STOP_WORDS or KATAKANA in map(kind_of, loans)
    return word in STOP_WORDS or bool(_LOOKS_LIKE_A_WORD.fullmatch(word))


def has_capitals(text: str, capitals: tuple[str, ...]) -> bool:
    """Whether matched text keeps them. A five-letter one may be a name: APPLE is also Apple."""
    text = text.replace(".", "")
    return all(word in text or (len(word) == 5 and word.title() in text) for word in capitals)


def is_shouted(before: str, word: str, after: str) -> bool:
    """Whether a function word is in capitals only because its neighbours are: FOR ALL CHILDREN."""
    if word.lower() not in STOP_WORDS:
        return False
    neighbours = before.split()[-1:] + after.split()[:1]
    return any(n.isupper() and (len(n) > 5 or n.lower() in STOP_WORDS) for n in neighbours)
