"""All that the model says of an article: a pure function of the article and the keywords."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sakuin.events import Article, Keyword, Tag
from sakuin.index.batches import article_batches
from sakuin.index.duplicates import signatures
from sakuin.model import Model
from sakuin.tagging import Tagger

Scores = dict[str, tuple[float, bool]]
"""By keyword key: the score, and whether the article mentions the keyword."""


class Scored(NamedTuple):
    vector: bytes
    """As int8. Empty when the model knows no word of the article."""
    signature: bytes
    scores: Scores
    tags: tuple[Tag, ...]


class Scorer:
    def __init__(
        self, model: Model, keywords: Mapping[str, Keyword], min_score: float, *, tagging: bool
    ) -> None:
        self._model, self._min_score, self._keys = model, min_score, tuple(keywords)
        self.keyword_set = live = model.keyword_set(keywords.values())
        self._tagger = Tagger(model, live.keywords, live.finder) if tagging else None
        self.unknown_share = 0.0
        """How much of the last batch's text the model's vocabulary lacks. Set when tagging."""

    def score_by_id(self, articles: Iterable[Article]) -> dict[str, Scored]:
        return {
            article.id: scored
            for batch in article_batches(articles, lambda article: article)
            for article, scored in zip(batch, self._score(batch), strict=True)
        }

    def _score(self, articles: Sequence[Article]) -> Iterator[Scored]:
        encoded = self._model.encode(articles)
        matches = self._model.match(encoded, self.keyword_set, self._min_score)
        scores: list[Scores] = [{} for _ in articles]
        mentioned = matches.in_title + matches.in_body > 0
        columns = matches.article, matches.keyword, matches.score, mentioned
        for row, keyword, score, named in zip(*(c.tolist() for c in columns), strict=True):
            scores[row][self._keys[keyword]] = score, named

        tags: list[tuple[Tag, ...]] = [()] * len(articles)
        if self._tagger:
            tags = self._tagger.tag(encoded, matches.mentions)
            self.unknown_share = encoded.documents.unknown_share()
        known = np.count_nonzero(encoded.vectors, axis=1).tolist()
        rows = encoded.vectors.astype(np.int8)
        vectors = [row.tobytes() if ok else b"" for row, ok in zip(rows, known, strict=True)]
        return map(
            Scored, vectors, signatures(encoded.documents.passages), scores, tags, strict=True
        )
