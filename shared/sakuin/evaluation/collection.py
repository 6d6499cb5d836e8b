"""Articles read once by the model, in the forms that the methods and the judges need."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from sakuin.arrays import Floats, Sparse, with_data
from sakuin.embedding.terms import TITLE_WEIGHT
from sakuin.events import Article
from sakuin.index.batches import article_batches
from sakuin.index.duplicates import anchors, are_copies, signatures
from sakuin.index.matches import Card
from sakuin.model import Model
from sakuin.ranking.targets import strength_of

_COMPARED_PER_ANCHOR = 50  # a template's sentence may be shared by thousands


@dataclass(frozen=True)
class Collection:
    """Every field has a row for each article."""

    articles: list[Article]
    """As plain text, without markup, boilerplate or dates."""
    cards: list[Card]
    counts: Sparse
    vectors: Floats
    mentions: Sparse
    """By keyword: how often it is named, a title counting `TITLE_WEIGHT` times."""
    scores: Sparse
    """By keyword: Sakuin's score, for the pairs that it takes as candidates."""

    def __len__(self) -> int:
        return len(self.articles)

    @property
    def strengths(self) -> Sparse:
        """By keyword: 1 for a mention in the title or three in the body, and less for fewer."""
        return with_data(self.mentions, strength_of(self.mentions.data))

    def without_copies(self, seen: Collection) -> Collection:
        """A copy of an article that training saw is not cold, and no story should count twice."""
        earlier: dict[bytes, deque[Card]] = defaultdict(lambda: deque(maxlen=_COMPARED_PER_ANCHOR))
        kept = []
        for row, card in enumerate([*seen.cards, *self.cards], -len(seen)):
            groups = [earlier[anchor] for anchor in anchors(card.signature)]
            if row >= 0 and not any(are_copies(card, one) for group in groups for one in group):
                kept.append(row)
            for group in groups:
                group.append(card)
        rows = np.array(kept, np.int64)
        articles, cards, *arrays = (getattr(self, field.name) for field in fields(self))
        return Collection(
            [articles[row] for row in kept],
            [cards[row] for row in kept],
            *(array[rows] for array in arrays),
        )


def read_collection(model: Model, articles: Iterable[Article]) -> Collection:
    parts = [_read_batch(model, batch) for batch in article_batches(articles, lambda one: one)]
    return Collection(
        articles=[one for part in parts for one in part.articles],
        cards=[one for part in parts for one in part.cards],
        counts=sparse.vstack([part.counts for part in parts], format="csr"),
        vectors=np.vstack([part.vectors for part in parts]),
        mentions=sparse.vstack([part.mentions for part in parts], format="csr"),
        scores=sparse.vstack([part.scores for part in parts], format="csr"),
    )


def _read_batch(model: Model, articles: Sequence[Article]) -> Collection:
    encoded = model.encode(articles)
    matches = model.match(encoded, model.keyword_set(model.keywords))
    documents, named = encoded.documents, matches.mentions
    shape = len(articles), len(model.keywords)
    times = (TITLE_WEIGHT * named.in_title + named.in_body).astype(np.float32)
    return Collection(
        articles=[
            Article(one.id, documents.title(row), documents.body(row), one.source)
            for row, one in enumerate(articles)
        ],
        cards=list(map(Card.of, articles, signatures(documents.passages), strict=True)),
        counts=encoded.counts,
        vectors=encoded.vectors,
        mentions=Sparse((times, (named.article, named.keyword)), shape=shape),
        scores=Sparse((matches.score, (matches.article, matches.keyword)), shape=shape),
    )
