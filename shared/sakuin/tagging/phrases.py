"""Free keyphrases: an article's own noun phrases, whether or not they are keywords."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Article, Phrase
from sakuin.tagging.candidates import MAX_CHARACTERS, Candidate, candidates
from sakuin.tagging.embedders import embedder
from sakuin.tagging.mmr import Scores, marginal_relevance
from sakuin.text.characters import normalize_long, origins
from sakuin.text.markup import visible_text

if TYPE_CHECKING:
    from sakuin.model import Encoded, Model

_SPECIFICITY, _COMPOUND, _EARLINESS, _FREQUENCY = 0.25, 0.3, 0.3, 0.15
_MMR_WEIGHT = 0.85
_MAX_CANDIDATES = 200


def keyphrases(
    model: Model,
    articles: Sequence[Article],
    encoded: Encoded,
    count: int,
    encoder: SentenceEncoder | None = None,
) -> list[tuple[Phrase, ...]]:
    """Each article's `count` best phrases, best first, scored from 0 to 1."""
    documents, space = encoded.documents, embedder(model, encoder)
    results = []
    for row, article in enumerate(space.articles(encoded)):
        found = candidates(f"{documents.title(row)}\n{documents.body(row)}")
        prior = _prior(model, found)
        kept = np.argsort(-prior, kind="stable")[: max(_MAX_CANDIDATES, count)]
        texts = [found[i].text for i in kept]
        vectors = space.phrases(texts)
        relevance = space.weight * (vectors @ article).clip(0, 1) + (1 - space.weight) * prior[kept]
        similarity = (vectors @ vectors.T).clip(0, 1)
        scores = marginal_relevance(relevance[None], similarity[None], _MMR_WEIGHT)[0].round(4)
        best = np.argsort(-scores, kind="stable")[:count]
        written = _as_written([texts[i] for i in best], articles[row])
        results.append(tuple(map(Phrase, written, scores[best].tolist(), strict=True)))
    return results


def _prior(model: Model, found: Sequence[Candidate]) -> Scores:
    """What makes a keyphrase besides its meaning, from 0 to 1."""
    idf = model.scdv.idf
    terms = model.analyzer.segment(candidate.text for candidate in found)
    columns = [(len(c.words), _size(c), c.count, c.first) for c in found]
    words, size, count, first = np.array(columns).reshape(-1, 4).T
    known = np.diff(np.r_[0, np.cumsum(idf[terms.tokens], dtype=np.float64)][terms.offsets])
    unknown = np.maximum(words - np.diff(terms.offsets), 0)  # each as rare as a word can be
    return np.asarray(
        _SPECIFICITY * np.minimum((known / idf.max() + unknown) / 1.5, 1)
        + _COMPOUND * ((size >= 2) - (size > 4) / 3)
        + _EARLINESS / (1 + first / 10)
        + _FREQUENCY * (1 - 1 / count)
    )


def _size(candidate: Candidate) -> float:
    """In English words. Four characters of Japanese say about as much as two, sixteen as four."""
    return len(candidate.words) if candidate.text.isascii() else len(candidate.text) ** 0.5


def _as_written(phrases: list[str], article: Article) -> list[str]:
    """Undo normalising, which would respell the name 長澤 as 長沢."""
    text = f"{visible_text(article.title)}\n{visible_text(article.body)}"[: 2 * MAX_CHARACTERS]
    if all(phrase in text for phrase in phrases):
        return phrases
    normal, origin = normalize_long(text), origins(text)
    written = []
    for phrase in phrases:
        at = -1 if phrase in text else normal.find(phrase)
        written.append(phrase if at < 0 else text[origin[at][0] : origin[at + len(phrase) - 1][1]])
    return written
