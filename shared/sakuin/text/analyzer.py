"""The trained reader of articles: the part of a model that turns text into terms."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from sakuin.events import Article, Keyword
from sakuin.text.boilerplate import Boilerplate
from sakuin.text.characters import normalize_long
from sakuin.text.documents import Documents, Passages, clean, clean_article
from sakuin.text.phrases import PhraseJoiner, with_phrases
from sakuin.text.repeats import find_boilerplate
from sakuin.text.segmenter import Segmenter, Segments
from sakuin.text.vocabulary import Vocabulary, learn_vocabulary

BOILERPLATE_FILE = "boilerplate.txt"
_VOCABULARY_FILE = "vocabulary.json"


class Analyzer:
    """Reads Japanese, English and text that mixes them. Made by `train_analyzer` or `load`."""

    def __init__(self, vocabulary: Vocabulary, boilerplate: Boilerplate) -> None:
        self.vocabulary: Sequence[str] = tuple(vocabulary.terms)
        """The content terms, most widespread first. A term's id is its position."""
        self.labels: Sequence[str] = tuple(vocabulary.labels)
        """Each term as it is most often written, for showing: therapy and not therapi."""
        self.boilerplate = boilerplate
        self._stored = vocabulary
        self._segmenter = Segmenter(vocabulary.terms, vocabulary.surfaces)
        self._phrases = PhraseJoiner(vocabulary)

    def with_phrases(self, pairs: Sequence[tuple[int, int]]) -> Analyzer:
        """An analyzer that reads each pair of terms as one new term."""
        return Analyzer(with_phrases(self._stored, pairs), self.boilerplate)

    def read(self, articles: Sequence[Article]) -> Documents:
        passages = Passages.of(
            field
            for article in articles
            for field in self.boilerplate.remove(clean(article.title), clean(article.body))
        )
        segments = self._phrases.join(self._segmenter.segment(passages))
        offsets = segments.offsets
        title_lengths = (offsets[1::2] - offsets[:-1:2]).astype(np.int32)
        return Documents(
            tuple(article.id for article in articles),
            passages,
            segments.tokens,
            offsets[::2].copy(),
            title_lengths,
            segments.known_characters,
        )

    def term_ids(self, phrase: str) -> NDArray[np.int32]:
        """The known terms of a keyword or query, in order."""
        return self.segment([phrase]).tokens

    def segment(self, phrases: Iterable[str]) -> Segments:
        """`term_ids` for many phrases at once."""
        passages = Passages.of(map(normalize_long, phrases))
        return self._phrases.join(self._segmenter.segment(passages))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _VOCABULARY_FILE).write_bytes(orjson.dumps(self._stored))
        (folder / BOILERPLATE_FILE).write_bytes(self.boilerplate.to_text().encode())

    @classmethod
    def load(cls, folder: Path) -> Analyzer:
        stored = orjson.loads((folder / _VOCABULARY_FILE).read_bytes())
        return cls(Vocabulary(**stored), Boilerplate.load(folder / BOILERPLATE_FILE))


def train_analyzer(
    articles: Sequence[Article],
    keywords: Sequence[Keyword] = (),
    boilerplate: Boilerplate | None = None,
) -> Analyzer:
    """Learn the vocabulary of `articles`, and their boilerplate unless that is given.

    The same input always gives the same analyzer.
    """
    cleaned = [clean_article(article) for article in articles]
    if boilerplate is None:
        boilerplate = find_boilerplate(cleaned, keywords)
    texts = ["\n".join(boilerplate.remove(article.title, article.body)) for article in cleaned]
    names = (normalize_long(name) for k in keywords for name in (k.keyword, *k.synonyms))
    return Analyzer(learn_vocabulary(texts, names), boilerplate)
