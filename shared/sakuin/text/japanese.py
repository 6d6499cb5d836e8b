"""The other ways to write a Japanese word: in kanji or kana, with or without a long vowel."""

import re
from functools import lru_cache

from sakuin.text import lexicon, sudachi
from sakuin.text.folding import normalize

# Sudachi keeps these apart because the kana could be another word. As a keyword, it rarely is.
_SAME_WORDS = """
癌/がん 風邪/かぜ 咳/せき 痰/たん 顎/あご 膝/ひざ 肘/ひじ 喉/のど 痣/あざ 疣/いぼ 黴/かび 壁蝨/だに
眩暈/目眩/めまい 痒み/かゆみ 痺れ/しびれ 浮腫み/むくみ 皺/しわ 鬱/うつ 怪我/けが 火傷/やけど 鮭/さけ
蜘蛛/くも 牡蠣/かき 蟹/かに 蛸/たこ 烏賊/いか 鮫/さめ 熊/くま 鹿/しか 蜂/はち 亀/かめ 鶴/つる
苺/いちご 桜/さくら 葱/ねぎ 茄子/なす 蕎麦/そば 餅/もち 塵/ごみ 鍵/かぎ 薬/くすり
車/くるま 体/身体/からだ
"""
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_TO_KATAKANA = {hiragana: katakana for katakana, hiragana in _TO_HIRAGANA.items()}
_KATAKANA = re.compile(r"[ァ-ヺー]+")
_HIRAGANA = re.compile(r"[ぁ-ゖー]+")
_TWO_PARTICLES = re.compile("[かがてでとなにのはもをた][かがてでとなにのはもしい]")  # 派手 as はで
_KANJI = re.compile(r"[々㐀-鿿]")


def _same_words() -> dict[str, tuple[str, ...]]:
    groups = [group.split("/") for group in _SAME_WORDS.split()]
    spelled = [(*group, group[-1].translate(_TO_KATAKANA)) for group in groups]
    return {word: group for group in spelled for word in group}


_SAME = _same_words()
# 癌 is respelled inside a longer word too, where the dictionary has only some of the spellings.
_CANCER = re.compile(r"癌|(?<![ぁ-ゖ])がん(?![ぁ-ゖ])|(?<![ァ-ー])ガン(?![ァ-ー])")


def word_spellings(run: str) -> list[tuple[str, ...]]:
    """Cut a run of Japanese into words, and give each word's spellings, as written first."""
    if run in _SAME:  # alone, Sudachi may take it for a verb and an ending
        return [_spellings(run, run)]
    return [_spellings(word.surface(), word.normalized_form()) for word in sudachi.short_units(run)]


def whole_spellings(run: str) -> tuple[str, ...]:
    """Spellings that do not follow from those of the run's words: ぜんそく薬, とうにょうびょう."""
    nouns = [entry for entry in sudachi.entries(run) if entry.part_of_speech()[0] == "名詞"]
    found = [other for noun in nouns[:1] for other in _spellings(run, noun.normalized_form())]
    reading = nouns[0].reading_form() if nouns else run.translate(_TO_KATAKANA)
    word = lexicon.only_word_read(reading)
    if word and _KANJI.search(run):
        kana = (reading, reading.translate(_TO_HIRAGANA))
        found += [spelling for spelling in kana if not _is_another_word(spelling, word)]
    elif word and (_HIRAGANA.fullmatch(run) or not nouns):  # a loanword only sounds like its kanji
        found += _spellings(word, word)
    return tuple(map(normalize, found))


@lru_cache(maxsize=1 << 16)
def _spellings(surface: str, normal: str) -> tuple[str, ...]:
    if len(surface) == 1 and not _KANJI.match(surface):
        return (surface,)
    found = [surface]
    listed = lexicon.spellings(normal)
    if surface == normal or surface in listed:
        others = map(normalize, (normal, *listed))
        found += [other for other in others if not _TWO_PARTICLES.fullmatch(other)]
    found += [same for word in (surface, normal) for same in _SAME.get(word, ())]
    if len(surface) > 1:
        found += [_CANCER.sub(cancer, word) for word in found for cancer in _SAME["癌"]]
    found += [guess for guess in _kana_guesses(surface) if not _is_another_word(guess, normal)]
    # One kana alone is a particle far more often than it is 胃 or 歯.
    return tuple(word for word in dict.fromkeys(found) if len(word) > 1 or _KANJI.match(word))


def _kana_guesses(word: str) -> list[str]:
    """Spellings by rule, which also serve for words that the dictionary lacks."""
    if _HIRAGANA.fullmatch(word):
        return [word.translate(_TO_KATAKANA)] if len(word) > 2 else []
    if not _KATAKANA.fullmatch(word) or len(word.rstrip("ー")) < 3:
        return []
    guesses = [word[:-1] if word.endswith("ー") else word + "ー", word.translate(_TO_HIRAGANA)]
    if len(word) > 5:
        guesses += [word[:i] + word[i + 1 :] for i, kana in enumerate(word) if kana == "ー"]
        guesses += [
            re.sub("(?<=[ケセテネヘメレゲゼデベペェ])" + a, b, word) for a, b in ("ーイ", "イー")
        ]
    return guesses


def _is_another_word(spelling: str, normal: str) -> bool:
    """バッター is not バッタ."""
    listed = sudachi.entries(spelling)
    if any(entry.normalized_form() == normal for entry in listed):
        return False
    # A common noun in hiragana that is its own normal form stands for whatever sounds like it.
    return any(
        entry.normalized_form() != spelling
        or entry.part_of_speech()[1] != "普通名詞"
        or not _HIRAGANA.fullmatch(spelling)
        for entry in listed
    )
