"""Free keyphrases: an article's own noun phrases, whether or not they are keywords."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.tagging.candidates import Candidate, candidates
from sakuin.tagging.embedders import embedder
from sakuin.tagging.mmr import Scores, marginal_relevance

if TYPE_CHECKING:
    from sakuin.model import Encoded, Model

_SIMILARITY, _SPECIFICITY, _COMPOUND, _EARLINESS, _FREQUENCY = 0.15, 0.2, 0.25, 0.25, 0.15
_ENCODER_SIMILARITY = 0.5
_MMR_WEIGHT = 0.9
_MAX_CANDIDATES = 200
_LONG_WORD = 4  # characters; a Japanese word this long says as much as two English ones


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    score: float


def keyphrases(
    model: "Model", encoded: "Encoded", count: int, encoder: SentenceEncoder | None = None
) -> list[tuple[Phrase, ...]]:
    """Each article's `count` best phrases, best first, scored from 0 to 1."""
    documents, space = encoded.documents, embedder(model, encoder)
    share = _ENCODER_SIMILARITY if encoder else _SIMILARITY
    results = []
    for row, article in enumerate(space.articles(encoded)):
        found = candidates(f"{documents.title(row)}\n{documents.body(row)}")
        prior = _prior(model, found)
        kept = np.argsort(-prior, kind="stable")[: max(_MAX_CANDIDATES, min(count, 1000))]
        texts = [found[i].text for i in kept]
        vectors = space.phrases(texts)
        relevance = share * (vectors @ article).clip(0, 1) + (1 - share) * prior[kept]
        similarity = (vectors @ vectors.T).clip(0, 1)
        scores = marginal_relevance(relevance[None], similarity[None], _MMR_WEIGHT)[0].round(4)
        best = np.argsort(-scores, kind="stable")[:count]
        results.append(tuple(Phrase(texts[i], float(scores[i])) for i in best))
    return results


def _prior(model: "Model", found: Sequence[Candidate]) -> Scores:
    """What makes a keyphrase besides its meaning, from 0 to 1."""
    idf = model.scdv.idf
    terms = model.analyzer.segment(candidate.text for candidate in found)
    known = np.diff(terms.offsets)
    words, count, first, is_long = (
        np.array([(len(c.words), c.count, c.first, _is_long(c.text)) for c in found])
        .reshape(-1, 4)
        .T
    )
    rarity = np.diff(np.r_[0, np.cumsum(idf[terms.tokens], dtype=np.float64)][terms.offsets])
    rarity = rarity / idf.max() + np.maximum(words - known, 0)  # an unknown word is the rarest
    weighted = (
        _SPECIFICITY * np.minimum(rarity / 1.5, 1)
        + _COMPOUND * (((words > 1) | (is_long > 0)) - (words > 4) / 3)
        + _EARLINESS / (1 + first / 10)
        + _FREQUENCY * (1 - 1 / count)
    )
    return np.asarray(weighted / (_SPECIFICITY + _COMPOUND + _EARLINESS + _FREQUENCY))


def _is_long(text: str) -> bool:
    return not text.isascii() and len(text) >= _LONG_WORD
