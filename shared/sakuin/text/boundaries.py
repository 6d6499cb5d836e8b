"""Whether a place where a keyword's characters occur is a mention of it."""

import re

from sakuin.text.acronyms import has_capitals, is_shouted
from sakuin.text.characters import DIGIT, HIRAGANA, JOINERS, KATAKANA, LETTER, kind_of
from sakuin.text.compounds import is_word_in_context
from sakuin.text.spellings import Spelling

NEGATIONS = "非不無未"

_GAP = re.compile(f"[{re.escape(JOINERS)}]+")
_JOINS = re.compile(r" *\n? *|- *\n *|[^ \n]|'s? | ?・ ?| '")
_NEGATED = re.compile(rf"(?:(?<![a-z])non[ -]?|非[ ・-]?|[{NEGATIONS}])$", re.IGNORECASE)
# Words that merely end in a negating character: 是非京都へ.
_NOT_NEGATED = re.compile("(?:是非|理非|前非|有無|皆無|虚無|絶無)[ ・-]?$")
_QUANTITY = re.compile(r"[0-9]+(?:\.[0-9]|%|以|未|mg)")  # BMI25以上, HbA1c7.0%
_MIN_COMPOUND_PART = 4  # health care is healthcare; the rapist is not therapist


def is_mention(spelling: Spelling, before: str, text: str, after: str) -> bool:
    """Judge `text`, which equals the spelling but for case and joiners.

    `before` and `after` hold as much of its surroundings as can matter, which is often nothing.
    """
    return (
        (text == spelling.text or _gaps_agree(spelling, text))
        and not (_NEGATED.search(before) and not _NOT_NEGATED.search(before))
        and not _runs_on(before, text, after)
        and _case_agrees(spelling, before, text, after)
        and (text.isascii() or _is_japanese_word(spelling, before, text, after))
    )


def _gaps(text: str) -> dict[int, str]:
    """The runs of joiners, by how many other characters come before them."""
    gaps, skipped = {}, 0
    for gap in _GAP.finditer(text):
        gaps[gap.start() - skipped] = gap[0]
        skipped += len(gap[0])
    return gaps


def _gaps_agree(spelling: Spelling, text: str) -> bool:
    wanted, found = _gaps(spelling.text), _gaps(text)
    bare = _GAP.sub("", text)
    cuts = [0, *found, len(bare)]
    for place in wanted.keys() - found.keys():
        if 0 < place < len(bare) and (spelling.dashed or bare[place - 1 : place + 1].isdigit()):
            return False
    for i, (place, gap) in enumerate(found.items()):
        if gap == wanted.get(place):
            continue
        if spelling.dashed or not _JOINS.fullmatch(gap):
            return False
        if place not in wanted:
            left, right = bare[cuts[i] : place], bare[place : cuts[i + 2]]
            if not _may_be_cut(left, gap, right):
                return False
    return True


def _may_be_cut(left: str, gap: str, right: str) -> bool:
    """Whether text may have a joiner where the keyword has none."""
    kinds = kind_of(left[-1]), kind_of(right[0])
    if kinds == (DIGIT, DIGIT):
        return False
    if kinds != (LETTER, LETTER):
        return True
    if gap == "'":
        return right.lower() == "s" or len(left) == 1
    if gap.startswith("-"):
        return len(left) + len(right) > 3
    return min(len(left), len(right)) >= _MIN_COMPOUND_PART


def _runs_on(before: str, text: str, after: str) -> bool:
    """Whether a number or a word goes on past an end, and so is another: 12型, B12, C++."""
    if not (before[-1:].isascii() and text[0].isascii()) and not text[-1].isascii():
        return False
    if text[0].isdigit() and re.search(r"[0-9A-Za-z]$|[0-9]\.$", before):
        return not re.search(r"[A-Za-z]{4}$", before)
    if text[-1].isdigit() and re.match(r"[0-9A-Za-z]|\.[0-9]|,[0-9]{3}", after):
        return True
    # A number may stand against a whole word (Windows7, 5GHz), but it makes a symbol another.
    if before[-1:].isdigit() and re.match(r"[A-Za-z]{1,2}(?![A-Za-z])", text):
        return True
    last = re.search(r"[A-Za-z]*$", text[-8:])
    word = last[0] if last else ""
    if word and after[:1].isdigit():
        is_symbol = len(word) < 4 or (len(word) == 4 and word.isupper())
        return is_symbol and not (len(text) > 2 and _QUANTITY.match(after))
    return len(text) == len(word) == 1 and after[:1] in ("+", "#", "&")


def _case_agrees(spelling: Spelling, before: str, text: str, after: str) -> bool:
    if spelling.capitals:
        return has_capitals(text, spelling.capitals) and not is_shouted(before, text, after)
    # AIDS is no plural of aid, nor of AID.
    is_acronym = len(text) < 5 and text.isascii() and text.isalpha() and text.isupper()
    return not (is_acronym and len(text) > len(spelling.name))


def _is_japanese_word(spelling: Spelling, before: str, text: str, after: str) -> bool:
    is_short_kana = len(text) < 3 and kind_of(text[0]) == kind_of(text[-1]) == KATAKANA
    if is_short_kana and text != spelling.name:  # ガン is 癌, but not in スプレーガン
        beside = before[-1:] + after[:1]
        if KATAKANA in map(kind_of, beside):
            return False
    if not before and not after and kind_of(text[0]) != HIRAGANA:
        return True
    return is_word_in_context(spelling, before, text, after)
