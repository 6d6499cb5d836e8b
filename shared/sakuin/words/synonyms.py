"""Other names for keywords, that the dictionary lacks.

Words that are used alike are more often siblings than synonyms, and brackets hold all sorts of
notes. So each kind of evidence counts only where the spelling bears it out.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

import numpy as np

from sakuin.events import Article, Keyword
from sakuin.model import Model
from sakuin.tagging.candidates import candidates
from sakuin.text import keyword_key
from sakuin.text.documents import clean
from sakuin.words.dictionary import Dictionary
from sakuin.words.space import WordSpace, best_first

_BRACKETED = re.compile(r"\(([^()\n]{2,100})\)")
_SEPARATOR = re.compile(r"[、,;:]|又は|または")
_MARKER = re.compile(r"^(以下|略称|通称|別名|旧称)|と(略す|する|いう)。?$")
_GOES_ON = re.compile(r"[A-Za-z0-9ァ-ヺー㐀-鿿・-]")
_KATAKANA = re.compile(r"[ァ-ヺー・]+")
_DIGITS = re.compile(r"\d+")
_CONTEXT = 100  # characters before a bracket in which its keyword is looked for
_HABIT = 3  # articles that give the same gloss
_LEAST_ARTICLES = 5  # a rarer word's vector is mostly that of its few articles
_NEIGHBOURS = 30
_ALIKE_LATIN, _ALIKE_JAPANESE = 0.8, 0.6


@dataclass(frozen=True, slots=True)
class SuggestedSynonym:
    keyword: str
    synonym: str
    evidence: Literal["brackets", "usage"]
    articles: int
    """Those that give it in brackets after the keyword, or else training articles that use it."""


def suggest_synonyms(
    model: Model, articles: Iterable[Article], keywords: Sequence[Keyword] = (), limit: int = 20
) -> list[SuggestedSynonym]:
    """Names given in brackets after a keyword, then words that are used and spelled like one.

    `keywords` are those added since training.
    """
    dictionary = Dictionary.of(model, keywords)
    found: dict[str, SuggestedSynonym] = {}
    for source in _from_brackets(dictionary, articles), _from_usage(dictionary, model):
        for each in sorted(source, key=lambda s: (-s.articles, s.keyword, s.synonym)):
            if _is_noun(each.synonym) and dictionary.lacking([each.synonym]):
                found.setdefault(keyword_key(each.synonym), each)
    return list(found.values())[:limit]


def _from_brackets(
    dictionary: Dictionary, articles: Iterable[Article]
) -> Iterator[SuggestedSynonym]:
    """As in 筋萎縮性側索硬化症(ALS)."""
    glosses: Counter[tuple[str, str]] = Counter()
    for article in articles:
        glosses.update(set(_glosses(dictionary, f"{clean(article.title)}\n{clean(article.body)}")))
    for (keyword, gloss), count in glosses.items():
        name = _MARKER.sub("", gloss).strip(' 「」"')
        if name and (_MARKER.search(gloss) or _could_name(keyword, name, count)):
            yield SuggestedSynonym(keyword, name, "brackets", count)


def _glosses(dictionary: Dictionary, text: str) -> Iterator[tuple[str, str]]:
    for brackets in _BRACKETED.finditer(text):
        before = text[max(brackets.start() - _CONTEXT, 0) : brackets.start()].rstrip(" ")
        span = next((s for s in dictionary.finder.spans(before) if s.end == len(before)), None)
        # After the head of a longer compound, the brackets name that compound.
        if span and not _GOES_ON.fullmatch(before[: span.start][-1:]):
            keyword = dictionary.keywords[span.keyword].keyword
            yield from ((keyword, part.strip()) for part in _SEPARATOR.split(brackets[1]))


def _could_name(keyword: str, name: str, articles: int) -> bool:
    if keyword in name or _DIGITS.findall(keyword) != _DIGITS.findall(name):
        return False
    if keyword.isascii() and name.isascii():
        return _abbreviates(name, keyword) or _abbreviates(keyword, name)
    is_translation = name.isascii() or (keyword.isascii() and _KATAKANA.fullmatch(name))
    return bool(is_translation) or articles >= _HABIT or _look_alike(keyword, name)


def _from_usage(dictionary: Dictionary, model: Model) -> Iterator[SuggestedSynonym]:
    """As スマホ beside スマートフォン, or hippocampal beside hippocampus."""
    space, labels = WordSpace(model.analyzer, model.scdv.word_vectors), model.analyzer.labels
    used = np.bincount(model.sample.counts.indices, minlength=len(labels))
    common = np.flatnonzero(used >= _LEAST_ARTICLES)
    vectors, names = space.vectors[common], [each.keyword for each in dictionary.keywords]
    for name, vector in zip(names, space.embed(names), strict=True):
        if vector.any():
            for term in common[best_first(vectors @ vector, _NEIGHBOURS)]:
                if _look_alike(name, labels[term]):
                    yield SuggestedSynonym(name, labels[term], "usage", int(used[term]))


def _look_alike(one: str, other: str) -> bool:
    """A part of a name is not one: it means something wider. Nor is one with another number."""
    one, other = keyword_key(one), keyword_key(other)
    if one in other or other in one or _DIGITS.findall(one) != _DIGITS.findall(other):
        return False
    least = _ALIKE_LATIN if one.isascii() else _ALIKE_JAPANESE
    return one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= least


def _abbreviates(short: str, long: str) -> bool:
    """Its letters are among the other's, in order, from the first (Schwartz and Hearst, 2003)."""
    letters, rest = [c for c in short.lower() if c.isalnum()], iter(long.lower())
    is_short = 2 <= len(letters) <= len(long) / 2 and not short.islower()
    return is_short and letters[0] == long[0].lower() and all(c in rest for c in letters)


def _is_noun(phrase: str) -> bool:
    return [found.text for found in candidates(phrase)] == [phrase]
