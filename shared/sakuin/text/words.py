"""Words as they are written, for showing to people. The segmenter's terms are for counting."""

import re

from sakuin.text.english import STOP_WORDS

_WORD = re.compile(r"[ァ-ヺー々㐀-鿿]{2,30}|[A-Za-zÀ-ÖØ-öø-ž][A-Za-zÀ-ÖØ-öø-ž0-9]{2,29}")


def written_words(text: str) -> list[str]:
    """Latin content words, and runs of kanji and katakana, which keep 韓国コスメ whole."""
    return [word for word in _WORD.findall(text) if word.lower() not in STOP_WORDS]
