"""Batches of articles after reading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sakuin.events import Article
from sakuin.text.characters import (
    DIGIT,
    HIRAGANA,
    Codes,
    fold_codes,
    kinds_of,
    normalize_long,
    to_codes,
)
from sakuin.text.markup import visible_text, without_urls

END = "\x00"  # normalising removes it from the text itself


def clean(field: str) -> str:
    """A title or body as normalised plain text."""
    return normalize_long(without_urls(visible_text(field)))


def clean_article(article: Article) -> Article:
    return replace(article, title=clean(article.title), body=clean(article.body))


@dataclass(frozen=True)
class Passages:
    """Normalised texts laid end to end, each followed by `END`, for one pass over them all."""

    texts: Sequence[str]
    joined: str
    folded: Codes
    kinds: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Passages:
        texts = tuple(texts)
        joined = END.join((*texts, ""))
        codes = to_codes(joined)
        return cls(texts, joined, fold_codes(codes), kinds_of(codes).astype(np.uint8))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where each text starts in `joined`, and then the length of `joined`."""
        return np.cumsum([0, *(len(text) + 1 for text in self.texts)])


@dataclass(frozen=True)
class Documents:
    """Articles as clean text and as terms. An article's part never depends on its batch."""

    ids: Sequence[str]
    passages: Passages
    """Each article's title, then its body, without markup or boilerplate."""
    tokens: NDArray[np.int32]
    """Term ids in reading order, title first. Function words and unknown words are left out."""
    offsets: NDArray[np.int64]
    """Article i has `tokens[offsets[i] : offsets[i + 1]]`."""
    title_lengths: NDArray[np.int32]
    """How many of each article's tokens are the title's."""
    known_characters: int

    def __len__(self) -> int:
        return len(self.title_lengths)

    def title(self, row: int) -> str:
        return self.passages.texts[2 * row]

    def body(self, row: int) -> str:
        return self.passages.texts[2 * row + 1]

    def unknown_share(self) -> float:
        """The share of the batch's words, by length, that the vocabulary lacks.

        Hiragana, which is mostly grammar, is not counted.
        """
        kinds = self.passages.kinds
        total = np.count_nonzero((kinds >= DIGIT) & (kinds != HIRAGANA))
        return 1 - self.known_characters / int(total) if total else 0.0
