"""Noun phrases that could be an article's keyphrases.

Japanese has Sudachi's parts of speech. English has no tagger here: a phrase is a run of words that
no function word, punctuation, adverb or common verb interrupts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from sudachipy import Morpheme

from sakuin.tagging.english import noun_phrases
from sakuin.text import sudachi
from sakuin.text.characters import fold
from sakuin.text.english import stem

MAX_CHARACTERS = 20_000  # of an article; what comes later adds few phrases and much time
_MAX_LENGTH = 80

_JAPANESE = re.compile(r"[ぁ-ヾ㐀-鿿]")
_SENTENCE = re.compile(r"[^\n。]{1,2000}")
# Inside Android 4.0, COVID-19 or ギラン・バレー.
_JOINER = re.compile(r"(?<=[A-Za-z0-9])[ .-](?=[A-Za-z0-9])|(?<=[ァ-ヺー])・(?=[ァ-ヺ])")
_LATIN_WORD = re.compile(r"[a-z]+")
# A few kana, one character, or a date or amount. 2型糖尿病 and 4p欠失症候群 are none of these.
_NOT_A_PHRASE = re.compile(
    r"[ぁ-ゖ]{1,3}|.|[0-9一二三四五六七八九十,.]+\D{0,2}|\D{0,2}[0-9][0-9,.万億]*[年月日時円名人組個歳].*"
)


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    """As first written."""
    words: tuple[str, ...]
    """Folded and stemmed: its identity."""
    count: int
    first: int
    """How many phrases come before it."""


def candidates(text: str) -> list[Candidate]:
    """The distinct phrases of a clean text, in reading order."""
    found: dict[tuple[str, ...], Candidate] = {}
    for place, (phrase, words) in enumerate(_phrases(text[:MAX_CHARACTERS])):
        if len(phrase) <= _MAX_LENGTH:
            key = tuple(map(_identity, words))
            seen = found.get(key, Candidate(phrase, key, 0, place))
            found[key] = Candidate(seen.text, key, seen.count + 1, seen.first)
    return list(found.values())


@lru_cache(maxsize=1 << 16)
def _identity(word: str) -> str:
    return _LATIN_WORD.sub(lambda latin: stem(latin[0]), fold(word))


def _phrases(text: str) -> Iterator[tuple[str, list[str]]]:
    for sentence in _SENTENCE.findall(text):
        if _JAPANESE.search(sentence):
            yield from _japanese_phrases(sentence)
        else:
            yield from ((p, re.split("[ /-]+", p)) for p in noun_phrases(sentence))


def _japanese_phrases(sentence: str) -> Iterator[tuple[str, list[str]]]:
    joiners = {joiner.start() for joiner in _JOINER.finditer(sentence)}

    def belongs(word: Morpheme) -> bool:
        return word.begin() in joiners or _is_nominal(word)

    for is_nominal, group in groupby(sudachi.long_units(sentence), belongs):
        words = list(group) if is_nominal else []
        while words and not _can_start(words[0]):
            del words[0]
        while words and not _can_end(words[-1]):
            del words[-1]
        phrase = "".join(word.surface() for word in words)
        if words and not _NOT_A_PHRASE.fullmatch(phrase):
            yield phrase, [word.normalized_form() for word in words if word.surface().strip(" -・")]


def _is_nominal(word: Morpheme) -> bool:
    pos = word.part_of_speech()
    if not word.surface()[:1].isalnum():  # Sudachi takes a symbol that it lacks for a noun
        return False
    return pos[0] in ("名詞", "接頭辞") or (pos[0] == "接尾辞" and pos[1] in ("名詞的", "形状詞的"))


def _can_start(word: Morpheme) -> bool:
    pos = word.part_of_speech()
    return pos[0] in ("名詞", "接頭辞") and pos[2] != "副詞可能"


def _can_end(word: Morpheme) -> bool:
    pos = word.part_of_speech()
    return pos[0] in ("名詞", "接尾辞") and pos[2] != "副詞可能" and pos[1] != "形状詞的"
