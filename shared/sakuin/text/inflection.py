"""The other forms of an English word.

Comparing stems would be shorter, but a stemmer also merges different words: organ with
organization, university with universe.
"""

import re
from functools import lru_cache

from sakuin.text.english import STOP_WORDS, stem

_IRREGULAR = """
child/children person/people mouse/mice louse/lice goose/geese foot/feet tooth/teeth ox/oxen
criterion/criteria phenomenon/phenomena mitochondrion/mitochondria ganglion/ganglia taxon/taxa
automaton/automata corpus/corpora genus/genera locus/loci focus/foci datum/data ovum/ova serum/sera
leaf/leaves life/lives knife/knives wife/wives half/halves calf/calves shelf/shelves wolf/wolves
loaf/loaves thief/thieves scarf/scarves quiz/quizzes
"""
_PAIRS = [pair.split("/") for pair in _IRREGULAR.split()]
_OTHER_NUMBER = {word: pair[1 - i] for pair in _PAIRS for i, word in enumerate(pair)}

# These look like a form of a shorter word, and are another word.
_NOT_INFLECTED = """
news aids means goods arms odds shingles piles species series bias alias atlas canvas lens ios
physics economics politics genetics genomics ethics mathematics electronics mechanics dynamics
optics acoustics linguistics logistics athletics aerobics robotics graphics evening morning ceiling
"""
_OWN_WORDS = frozenset(_NOT_INFLECTED.split())

_PLURALS = (
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?<=[sx])is$", "es"),
    (r"(?<!hu)man$", "men"),
    (r"(s|x|z|ch|sh|[^aeiou]o)$", r"\1es"),
    (r"(?<!s)$", "s"),
    (r"(?<=...)um$", "a"),
    (r"(?<=....)us$", "i"),
    (r"(?<=...)a$", "ae"),
    (r"(?<=..)ma$", "mata"),
    (r"(?<=...)[ei]x$", "ices"),
)
_SINGULARS = (
    (r"(?<=..)ies$", "y"),
    (r"(?<=..[sx])es$", "is"),
    (r"(?<!hu)men$", "man"),
    (r"(..(?:s|x|z|ch|sh|o))es$", r"\1"),
    (r"(?<=..[^sui])s$", ""),
    (r"(?<=....)a$", "um"),
    (r"(?<=....)i$", "us"),
    (r"(?<=...)ae$", "a"),
    (r"(?<=..)mata$", "ma"),
    (r"(?<=...)ices$", "ex"),
    (r"(?<=...)ices$", "ix"),
)
_VERB_BASES = tuple(
    (rf"(?<=..){ending}$", base)
    for ending, base in (
        ("(?:ed|ing)", ""),
        ("(?:ed|ing)", "e"),
        ("ied", "y"),
        (r"(.)\1(?:ed|ing)", r"\1"),
    )
)
_VERB_FORMS = (
    (r"e?$", "ed"),
    (r"e?$", "ing"),
    (r"y$", "ied"),
    (r"([^aeiou])$", r"\1\1ed"),
    (r"([^aeiou])$", r"\1\1ing"),
)
_DIALECTS = (
    (r"(?<=...)our(?=s?$)", "or"),
    (r"(?<=..[imlvbn])or(?=s?$)", "our"),
    (r"(?<=...)is(?=ation|ing$|e[sd]?$)", "iz"),
    (r"(?<=...)iz(?=ation|ing$|e[sd]?$)", "is"),
    (r"ae(?=mi[ac]|diatr|sth|m[ao])", "e"),
    (r"(?<=.)e(?=mi[ac]|diatr|sthe[st])|(?<=^h)e(?=m[ao])", "ae"),
    (r"^oe(?=s|d)", "e"),
    (r"^e(?=sopha|strog|dema)", "oe"),
)

Rules = tuple[tuple[str, str], ...]


def _apply(rules: Rules, word: str) -> list[str]:
    results = (re.sub(pattern, replacement, word, count=1) for pattern, replacement in rules)
    return [result for result in results if result != word]


@lru_cache(maxsize=1 << 16)
def word_forms(word: str, is_head: bool) -> tuple[str, ...]:
    """A lower-case word, then its other forms, a few of which may not exist.

    The head of a phrase takes every ending. A word that modifies it only changes in number, as in
    system(s) biology, which also covers Parkinson('s) disease.
    """
    if len(word) < 3 or word in STOP_WORDS or word in _OWN_WORDS:
        return (word,)
    forms: list[str] = []
    for spelled in (word, *_apply(_DIALECTS, word)):
        singulars = _apply(_SINGULARS, spelled)
        forms += [spelled, *singulars, *_apply(_PLURALS, spelled)]
        if is_head:
            forms += _verb_forms(spelled, singulars)
    if word in _OTHER_NUMBER:
        forms.insert(1, _OTHER_NUMBER[word])
    return tuple(form for form in dict.fromkeys(forms) if form not in STOP_WORDS)


def is_own_word(word: str) -> bool:
    """Whether a word alone is not a form of a shorter one: news, though hearing aids is."""
    return word in _OWN_WORDS


def _verb_forms(word: str, singulars: list[str]) -> list[str]:
    """The stemmer weeds out wrong guesses: caring is a form of care, and not of car."""
    root = stem(word)
    bases = [base for base in _apply(_VERB_BASES, word) if stem(base) == root]
    forms = [form for base in bases for form in (base, *_apply(_PLURALS[:5], base))]
    for base in bases or (singulars if word.endswith("s") else []) or [word]:
        forms += _apply(_VERB_FORMS, base)
    return [form for form in forms if stem(form) == root]
