"""Telling a Japanese word, or the head or stem of a compound, from a chance overlap."""

import re
from functools import lru_cache

from sudachipy import Morpheme

from sakuin.text import sudachi
from sakuin.text.characters import HIRAGANA, KANJI, KATAKANA, kind_of
from sakuin.text.spellings import Spelling

_HIRAGANA = re.compile("[ぁ-ゖ]+")
_GRAMMAR = ("助詞", "助動詞")
_NOMINAL = ("名詞", "接頭辞", "接尾辞", "形状詞")
_PARTICLES = tuple("のはがをに")
_QUARTERS = tuple("東西南北新")
_AILMENTS = tuple("炎癌痛")  # what comes before these is a part of the body
_UNMISTAKABLE = 5  # kana; a run this long does not turn up by chance
# No rule tells these from 脳波 or ハイボール, so they are listed.
_IDIOMS = """
首脳 電脳 洗脳 脳裏 人脈 文脈 山脈 支脈 命脈 鉱脈 水脈 脈絡 真髄 神髄 精髄
落胆 大胆 魂胆 度肝 ド肝 肝試し 骨子 骨董 露骨 反骨 気骨 鉄骨 骨組み 皮肉 皮切り
歯車 歯止め 歯切れ 本腰 物腰 弱腰 自腹 太っ腹 腹案 腹心 腹いせ 肩書 肩書き 肩身 肩代わり
肩透かし 毒舌 気の毒 舌鼓 情熱 熱愛 熱演 熱意 熱望 熱弁 白熱 血税 心血 目玉 目当て
目安 目処 目印 目下 節目 役目 裏目 羽目 木目 控え目 お披露目
"""
_FIGURATIVE = frozenset(_IDIOMS.split())
_GRADED = re.compile("(?:ハイ|ロー|ノー)(リスク|コスト|レベル|ペース|パワー|テンポ|クラス)")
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
    if _HIRAGANA.fullmatch(text):
        if len(text) >= _UNMISTAKABLE or (text == spelling.name and not before + after):
            return True
        if not _may_be_noun(words, after) and _is_noun(spelling.name):
            return False
    if first.begin() == start and last.end() == end:
        return True
    cut_before = first.begin() < start and kind_of(text[0]) >= HIRAGANA
    cut_after = last.end() > end and kind_of(text[-1]) >= HIRAGANA
    if first is last and cut_before and cut_after:
        return _is_part(first, start - first.begin(), end - first.begin())
    if cut_before and not (
        _is_own_word(text[: first.end() - start], text, 0)
        and _is_part(first, start - first.begin(), len(first.surface()))
    ):
        return False
    return not cut_after or (
        _is_own_word(text[max(last.begin() - start, 0) :], text, -1)
        and _is_part(last, 0, end - last.begin())
    )


def _is_own_word(piece: str, text: str, place: int) -> bool:
    """Whether the first or last piece of a keyword is a word: うつ of うつ病, not 京 of 京都."""
    if piece == text or (len(piece) > 1 and _is_noun(piece)):
        return True
    return bool(piece == sudachi.short_units(text)[place].surface())


@lru_cache(maxsize=1 << 12)
def _is_noun(word: str) -> bool:
    return any(entry.part_of_speech()[0] == "名詞" for entry in sudachi.entries(word))


def _is_nouns(katakana: str) -> bool:
    """Whether it is common nouns alone, none so short that it could be a syllable or two."""
    return all(
        len(word.surface()) > 2 and not word.is_oov() and word.part_of_speech()[1] == "普通名詞"
        for word in sudachi.short_units(katakana)
    )


def _may_be_noun(words: list[Morpheme], after: str) -> bool:
    """Whether a few hiragana are a noun here: たい is a fish, but not in 食べたい."""
    kinds = [word.part_of_speech()[0] for word in words]
    if any(kind in _GRAMMAR for kind in kinds):
        return False
    return all(kind in _NOMINAL for kind in kinds) or (
        len(words) == 1 and after.startswith(_PARTICLES)
    )


def _is_part(word: Morpheme, start: int, end: int) -> bool:
    """Whether `surface[start:end]` is a word within one that Sudachi does not split."""
    surface, pos = word.surface(), word.part_of_speech()
    head, part, tail = surface[:start], surface[start:end], surface[end:]
    if graded := _GRADED.fullmatch(surface):
        return bool(part == graded[1])
    if pos[0] != "名詞" or pos[1] == "数詞" or surface in _FIGURATIVE:
        return False
    is_name = pos[1] == "固有名詞"
    sides = [(head, kind_of(part[0]), head[-1:]), (tail, kind_of(part[-1]), tail[:1])]
    for rest, kind, neighbour in sides:
        if not rest:
            continue
        if kind_of(neighbour) != kind:  # 肺|がん, 筋|トレ, but not okurigana as in 光|り
            is_ending = rest is tail and kind_of(neighbour) == HIRAGANA
            fits = (len(part) > 1 or not is_name) and (
                not is_ending or (len(rest) > 1 and _is_noun(rest))
            )
        elif kind == KANJI:  # 肺|炎, but not 日|本 or 目|的
            if is_name:  # 東|大阪
                fits = len(part) > 1 and rest is head and rest in _QUARTERS
            else:
                fits = len(part) > 1 or tail in _AILMENTS or _keeps_meaning(word, part)
        elif kind == KATAKANA:  # ノロ|ウイルス, but not ア|ステロイド or パン|デミック
            is_head = rest is head and len(part) > 3 and len(rest) > 1 and not is_name
            fits = is_head or (len(part) > 2 and len(part + rest) > 6 and _is_nouns(rest))
        else:
            fits = False
        if not fits:
            return False
    return True


def _keeps_meaning(word: Morpheme, kanji: str) -> bool:
    """A guess at whether one kanji means in a word what it means alone."""
    is_plain = word.part_of_speech()[2] in ("一般", "サ変可能")
    is_affix = any(entry.part_of_speech()[0] == "接頭辞" for entry in sudachi.entries(kanji))
    return is_plain and not is_affix and _keeps_reading(word, kanji)


def _keeps_reading(word: Morpheme, part: str) -> bool:
    alone = "".join(unit.reading_form() for unit in sudachi.short_units(part)).translate(_UNVOICE)
    reading = str(word.reading_form()).translate(_UNVOICE)
    return reading.startswith(alone) if word.surface().startswith(part) else reading.endswith(alone)
