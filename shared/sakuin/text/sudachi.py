"""The one door to Sudachi."""

import json
import threading
from functools import cache

from sudachipy import Dictionary, Morpheme, MorphemeList, SplitMode, Tokenizer

# Sudachi refuses more than 49,149 bytes, and a character takes up to four.
MAX_CHARACTERS = 12_000

_local = threading.local()


@cache
def dictionary() -> Dictionary:
    # Text arrives normalised, and the default plugins would drop the drug in 治療薬（タミフル）.
    return Dictionary(config=json.dumps({"inputTextPlugin": []}))


def _tokenizer() -> Tokenizer:
    if not hasattr(_local, "tokenizer"):  # a tokenizer serves one thread
        _local.tokenizer = dictionary().tokenizer()
    return _local.tokenizer


def short_units(text: str) -> MorphemeList:
    """The smallest words of a normalised text of at most `MAX_CHARACTERS`: 糖尿, 病, 患者."""
    return _tokenizer().tokenize(text, SplitMode.A)


def long_units(text: str) -> MorphemeList:
    """The same with established compounds kept whole: 糖尿病, 患者."""
    return _tokenizer().tokenize(text, SplitMode.C)


def entries(surface: str) -> list[Morpheme]:
    """Every dictionary word that is written this way."""
    return list(dictionary().lookup(surface))
