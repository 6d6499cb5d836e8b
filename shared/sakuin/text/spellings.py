"""Every way that text may spell a keyword."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, islice, product

from sakuin.text import japanese
from sakuin.text.acronyms import needed_capitals
from sakuin.text.folding import normalize
from sakuin.text.inflection import is_own_word, word_forms

MAX_SPELLINGS = 96  # of one name; those that change the fewest words come first

_NUMBERS = tuple(
    zip(
        map(str, range(1, 13)),
        ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"),
        (*"一二三四五六七八九十", "十一", "十二"),
        "one two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
        strict=True,
    )
)
_NUMBER_FORMS = {form: forms for forms in _NUMBERS for form in forms}
_COUNTER = "型|期|次|相|類|度|級|種|群|世|歳|因子"
_BEFORE_NUMBER = re.compile(
    r"(?:type|stage|phase|grade|class|factor|part|war|タイプ|ステージ|フェーズ|グレード|クラス|第)"
    r"[ -]?$",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(rf"[ -]?[a-cA-C]?(?:{_COUNTER})")
_GREEK = (
    ("α", "alpha", "アルファ"),
    ("β", "beta", "ベータ"),
    ("γ", "gamma", "ガンマ"),
    ("δ", "delta", "デルタ"),
    ("ω", "omega", "オメガ"),
)
_GREEK_FORMS = {form: forms for forms in _GREEK for form in forms}

_KANJI_NUMBER = rf"[一二三四五六七八九十]+(?={_COUNTER})"
_PIECE = re.compile(
    rf"(?P<number>[0-9]+|{_KANJI_NUMBER})"
    r"|(?P<possessive>'[sS]\b)"
    r"|(?P<english>[A-Za-zÀ-ÖØ-öø-ž]+)"
    rf"|(?P<japanese>(?:(?!{_KANJI_NUMBER})[ぁ-ゖァ-ヺー々〆㐀-鿿]){{1,200}})"
    r"|.",
    re.DOTALL,
)
_ENDS_PHRASE = re.compile(r"$| (?:of|in|for) | ?\(", re.IGNORECASE)
_DOTTED = re.compile(r"(?:[A-Z]\.)+[A-Z]\.?")


@dataclass(frozen=True, slots=True)
class Spelling:
    """One normalised spelling of a keyword or synonym. Case and joiners are left open."""

    text: str
    name: str
    """The keyword or synonym that it spells, normalised."""
    capitals: tuple[str, ...] = ()
    """Words that the text must have in capitals."""
    dashed: bool = False
    """Its dashes stand for long-vowel marks, and so cannot be left out."""


@lru_cache(maxsize=1 << 16)
def spellings_of(written: str) -> tuple[Spelling, ...]:
    """The spellings of a keyword or synonym, itself first."""
    name = " ".join(normalize(written).split())
    if not name:
        return ()
    plain = name.replace(".", "") if _DOTTED.fullmatch(name) else name
    texts = [name, *islice(_combinations(_pieces(plain)), MAX_SPELLINGS)]
    if not name.isascii():
        texts += japanese.whole_spellings(name[:200]) if len(name) <= 200 else ()
    elif plain.isalpha() and plain.isupper() and 1 < len(plain) < 5:
        texts.append(".".join(plain))
    elif name.isalpha():
        texts = [text for text in texts if text == name or not is_own_word(text)]
    capitals = needed_capitals(plain)
    spellings = [
        # A Roman I that became 1 cannot be asked for in capitals.
        Spelling(text, name, tuple(word for word in capitals if word in text.replace(".", "")))
        for text in dict.fromkeys(texts)
    ]
    if "ー" in name[:-1]:
        spellings.append(Spelling(name.replace("ー", "-"), name, dashed=True))
    return tuple(spellings)


def _pieces(name: str) -> list[tuple[str, ...]]:
    """The name cut into pieces, each with its spellings, as written first."""
    pieces: list[tuple[str, ...]] = []
    for found in _PIECE.finditer(name):
        piece, before, after = found[0], name[: found.start()], name[found.end() :]
        if numbers := _number_forms(piece, before, after):
            pieces.append(numbers)
        elif found["japanese"]:
            pieces += japanese.word_spellings(piece)
        elif found["possessive"]:
            pieces.append((piece, ""))
        elif found["english"]:
            pieces.append(_english_forms(piece, name, after))
        else:
            pieces.append((piece,))
    if len(pieces) > 1:
        pieces = [(*forms, *_GREEK_FORMS.get(forms[0].lower(), ())) for forms in pieces]
    return [tuple(dict.fromkeys(forms)) for forms in pieces]


def _number_forms(piece: str, before: str, after: str) -> tuple[str, ...]:
    """2型, II型 and 二型 are one. X線 is not 10線, so I, V and X need a word that counts."""
    if (forms := _NUMBER_FORMS.get(piece.lower())) is None or not (before or after):
        return ()
    digits, roman, kanji, word = forms
    has_counter = bool(_AFTER_NUMBER.match(after))
    if has_counter or _BEFORE_NUMBER.search(before[-12:]):
        others = (digits, roman, kanji if has_counter or not before.isascii() else word)
    elif len(roman) > 1 and piece.lower() in (digits, roman) and not after[:1].isalnum():
        others = (digits, roman, digits) if not before[-1:].isupper() else (piece,) * 3
    else:
        return ()
    return (piece, *(other for other in others if other != piece.lower()))


def _english_forms(word: str, name: str, after: str) -> tuple[str, ...]:
    if not name.isascii() and word != name and not after.isascii():
        return (word,)
    is_head = bool(_ENDS_PHRASE.match(after))
    if len(word) < 6 and word.isupper():
        return (word, word + "s") if is_head and len(word) > 1 else (word,)
    if len(word) > 2 and word[:-1].isupper() and word.endswith("s"):
        return (word, word[:-1])
    if after[:1].isdigit() or after[:1] == "'":
        return (word,)
    if word.lower() == "aids" and word != name:  # hearing aids
        return (word, "aid")
    return (word, *word_forms(word.lower(), is_head)[1:])


def _combinations(pieces: Sequence[tuple[str, ...]]) -> Iterator[str]:
    """Every choice of one spelling for each piece, fewest changes first."""
    written = [forms[0] for forms in pieces]
    open_places = [i for i, forms in enumerate(pieces) if len(forms) > 1]
    for changes in range(len(open_places) + 1):
        for places in combinations(reversed(open_places), changes):
            for choice in product(*(pieces[place][1:] for place in places)):
                spelled = written.copy()
                for place, form in zip(places, choice, strict=True):
                    spelled[place] = form
                yield "".join(spelled)
