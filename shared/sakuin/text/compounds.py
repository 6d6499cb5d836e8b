"""Telling a Japanese word, or the head or stem of a compound, from a chance overlap."""

from functools import lru_cache

from sudachipy import Morpheme

from sakuin.text import sudachi
from sakuin.text.characters import HIRAGANA, KANJI, KATAKANA, kind_of
from sakuin.text.spellings import Spelling

_GRAMMAR = ("助詞", "助動詞")
_NOMINAL = ("名詞", "接頭辞", "接尾辞", "形状詞")
_PARTICLES = tuple("のはがをにでとも")
_UNMISTAKABLE = 5  # kana; a run this long does not turn up by chance
_VOICED = dict(
    zip(
        "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ",
        "カキクケコサシスセソタチツテト" + "ハヒフヘホ" * 2,
        strict=True,
    )
)
_UNVOICE = str.maketrans(_VOICED)


def is_word_in_context(spelling: Spelling, before: str, text: str, after: str) -> bool:
    """Ask Sudachi where the words are, and judge each end of `text` that falls inside one."""
    start, end = len(before), len(before) + len(text)
    if len(text) > sudachi.MAX_CHARACTERS // 2:
        return True
    words = [
        word
        for word in sudachi.short_units(before + text + after)
        if word.end() > start and word.begin() < end
    ]
    first, last = words[0], words[-1]
    if _is_kana(text):
        if len(text) >= _UNMISTAKABLE or (text == spelling.name and not before + after):
            return True
        if not _may_be_noun(words, after) and _is_noun(spelling.name):
            return False
    cut_before = first.begin() < start and kind_of(text[0]) >= HIRAGANA
    cut_after = last.end() > end and kind_of(text[-1]) >= HIRAGANA
    if first is last and cut_before and cut_after:
        return _is_part(first, start - first.begin(), end - first.begin())
    own = [word.surface() for word in sudachi.short_units(text)] if len(words) > 1 else [text]
    if cut_before and not (
        text[: first.end() - start].startswith(own[0])
        and _is_part(first, start - first.begin(), len(first.surface()))
    ):
        return False
    return not cut_after or (
        text[max(last.begin() - start, 0) :].endswith(own[-1])
        and _is_part(last, 0, end - last.begin())
    )


def _is_kana(text: str) -> bool:
    return all(kind_of(character) == HIRAGANA for character in text)


@lru_cache(maxsize=1 << 12)
def _is_noun(word: str) -> bool:
    return any(entry.part_of_speech()[0] == "名詞" for entry in sudachi.entries(word))


def _may_be_noun(words: list[Morpheme], after: str) -> bool:
    """Whether a few hiragana are a noun here: たい is a fish, but not in 食べたい."""
    kinds = [word.part_of_speech()[0] for word in words]
    if any(kind in _GRAMMAR for kind in kinds):
        return False
    return all(kind in _NOMINAL for kind in kinds) or (
        len(words) == 1 and after.startswith(_PARTICLES[:5])
    )


def _is_part(word: Morpheme, start: int, end: int) -> bool:
    """Whether `surface[start:end]` is a word within one that Sudachi does not split."""
    surface, pos = word.surface(), word.part_of_speech()
    head, part, tail = surface[:start], surface[start:end], surface[end:]
    if pos[0] != "名詞" or pos[1] == "数詞":
        return False
    is_name = pos[1] == "固有名詞"
    sides = [(head, kind_of(part[0]), head[-1:]), (tail, kind_of(part[-1]), tail[:1])]
    for rest, kind, neighbour in sides:
        if not rest:
            continue
        if kind_of(neighbour) != kind:  # 肺|がん, 筋|トレ, but not okurigana as in 光|り
            is_ending = rest is tail and kind_of(neighbour) == HIRAGANA
            fits = (len(part) > 1 or not is_name) and (
                not is_ending or (len(rest) > 1 and _is_noun(rest) and _keeps_reading(word, part))
            )
        elif kind == KANJI:  # 肺|炎, but not 日|本 or 目|的
            fits = not is_name and (len(part) > 1 or _keeps_meaning(word, part))
        elif kind == KATAKANA:  # ノロ|ウイルス, but not ア|ステロイド or パン|デミック
            fits = not is_name and len(part) > 3 and len(rest) > 1
            fits = fits and (rest is head or (len(rest) > 2 and _is_noun(rest)))
        else:
            fits = False
        if not fits:
            return False
    return True


def _keeps_meaning(word: Morpheme, kanji: str) -> bool:
    """A guess at whether one kanji means in a word what it means alone."""
    is_affix = any(entry.part_of_speech()[0] == "接頭辞" for entry in sudachi.entries(kanji))
    return word.part_of_speech()[2] == "一般" and not is_affix and _keeps_reading(word, kanji)


def _keeps_reading(word: Morpheme, part: str) -> bool:
    alone = "".join(unit.reading_form() for unit in sudachi.short_units(part)).translate(_UNVOICE)
    reading = word.reading_form().translate(_UNVOICE)
    return reading.startswith(alone) if word.surface().startswith(part) else reading.endswith(alone)
