"""A batch of articles in each of the forms that the model compares them by."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from sakuin.arrays import Floats, Rows, Sparse, quantise
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.embedding.projection import Wording
from sakuin.text import Documents, Mentions

_LEAD = 2000  # characters; more than an encoder's window holds


@dataclass(frozen=True)
class Texts:
    """A row an article. The dense forms are quantised, and zero for a text with no known word."""

    counts: Sparse
    terms: Sparse
    """Tf-idf, in rows of length 1."""
    fragments: Sparse
    """Of the title, weighed in the same way."""
    scdv: Floats
    vectors: Floats
    """The projection, which hnswlib indexes."""
    certainty: Floats
    """How far each of those vectors can be trusted, from 0 to 1."""
    appeal: Floats
    """Whether more readers than usual are expected to open the article, in standard deviations."""
    sentences: Floats
    """The sentence encoder's vectors. Without an encoder there are no columns."""
    named: Sparse
    """1 for each of the model's own keywords that the article mentions."""

    @property
    def wording(self) -> Wording:
        return Wording(self.terms, self.fragments, self.scdv)

    def take(self, rows: Rows) -> Texts:
        return Texts(*(getattr(self, field.name)[rows] for field in fields(Texts)))


def titles_of(documents: Documents) -> list[str]:
    return [documents.title(row) for row in range(len(documents))]


def lead(documents: Documents, row: int) -> str:
    return f"{documents.title(row)}\n{documents.body(row)[:_LEAD]}"


def embed_sentences(encoder: SentenceEncoder | None, texts: Iterable[str], count: int) -> Floats:
    """`texts` is not read unless there is an encoder."""
    if encoder is None:
        return np.zeros((count, 0), np.float32)
    return quantise(encoder.embed(list(texts)))


def named_matrix(mentions: Mentions, articles: int, keywords: int) -> Sparse:
    bounds = mentions.article.searchsorted(np.arange(articles + 1)).astype(np.int32)
    ones = np.ones(len(mentions), np.float32)
    return Sparse((ones, mentions.keyword, bounds), shape=(articles, keywords))
