"""A trained model. Every score is a pure function of the model, the keyword and the article."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, quantise
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.embedding.fragments import Fragments
from sakuin.embedding.projection import DIMENSIONS, Projection, Wording
from sakuin.embedding.scdv import Scdv
from sakuin.embedding.terms import count_terms, weigh_terms
from sakuin.embedding.texts import Texts, embed_sentences, lead, named_matrix, titles_of
from sakuin.events import Article, Keyword
from sakuin.model import folder
from sakuin.model.keyword_set import KeywordSet, KeywordSets
from sakuin.model.results import Encoded, Matches
from sakuin.ranking.candidates import Pairs, choose_pairs, compare, standing_of
from sakuin.ranking.features import Candidates
from sakuin.ranking.profiles import Profiles
from sakuin.ranking.related import related_features
from sakuin.ranking.reranker import Reranker
from sakuin.ranking.sample import Sample
from sakuin.ranking.scores import DEFAULT_MIN_SCORE, Evidence
from sakuin.text import Analyzer, Mentions

_TERMS_EXPLAINED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Made by `sakuin.train` or `Model.load`."""

    keywords: tuple[Keyword, ...]
    analyzer: Analyzer
    fragments: Fragments
    scdv: Scdv
    projection: Projection
    profiles: Profiles
    sample: Sample
    reranker: Reranker
    related: Reranker
    encoder_name: str | None

    dimensions = DIMENSIONS

    def __repr__(self) -> str:
        return f"<Model {self.id}: {len(self.keywords):,} keywords>"

    @cached_property
    def id(self) -> str:
        """A hash of the content, the same before saving and after loading."""
        return folder.content_id(self)

    @property
    def encoder(self) -> SentenceEncoder | None:
        return open_encoder(self.encoder_name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder whole or not at all. Only an earlier model is ever replaced."""
        folder.save(self, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Model:
        model, model_id = folder.load(cls, Path(path))
        vars(model)["id"] = model_id
        return model

    def keyword_set(self, keywords: Iterable[Keyword]) -> KeywordSet:
        """Any keywords, ready for `match`. Later ones are fitted on the model's sample."""
        return self._keyword_sets.get(tuple(keywords))

    def encode(self, articles: Sequence[Article]) -> Encoded:
        """Memory grows with articles × keywords, so give it a few hundred at a time."""
        documents = self.analyzer.read(articles)
        counts = count_terms(documents, len(self.analyzer.vocabulary))
        wording = Wording(
            weigh_terms(counts, self.scdv.idf),
            self.fragments.transform(titles_of(documents)),
            quantise(self.scdv.transform(counts)),
        )
        mentions = self._keyword_sets.own.finder.find(documents)
        leads = (lead(documents, row) for row in range(len(articles)))
        texts = Texts(
            counts,
            *wording,
            *self.projection.transform(wording),
            sentences=embed_sentences(self.encoder, leads, len(articles)),
            named=named_matrix(mentions, len(articles), len(self.keywords)),
        )
        comparison = compare(texts, self.profiles)
        return Encoded(
            **vars(texts),
            documents=documents,
            mentions=mentions,
            comparison=comparison,
            standing=standing_of(comparison),
        )

    def match(self, encoded: Encoded, keywords: KeywordSet, min_score: float = 0.0) -> Matches:
        """Score each article for the keywords that it mentions or lies close to."""
        pairs, features, mentions = self._candidates(encoded, keywords)
        scores = self._scores(pairs, features, keywords)
        kept = np.flatnonzero(scores >= min_score)
        in_title, in_body = pairs.in_title[kept], pairs.in_body[kept]
        return Matches(
            pairs.article[kept], pairs.keyword[kept], scores[kept], in_title, in_body, mentions
        )

    def explain(self, article: Article, keyword: Keyword) -> Evidence:
        encoded, keywords = self.encode([article]), self.keyword_set([keyword])
        shared = encoded.terms.multiply(keywords.profiles.weights).tocsr()
        order = np.argsort(-shared.data, kind="stable")[:_TERMS_EXPLAINED]
        terms = tuple(
            (self.analyzer.labels[shared.indices[i]], round(float(shared.data[i]), 4))
            for i in order
            if shared.data[i] > 0
        )
        pairs, features, _ = self._candidates(encoded, keywords)
        if not len(features):
            return Evidence(False, 0.0, 0, 0, terms, ())
        effects = self.reranker.contributions(features)[0].round(4).tolist()
        contributions = sorted(
            zip(self.reranker.features, effects, strict=True), key=lambda pair: -abs(pair[1])
        )
        score = float(self._scores(pairs, features, keywords)[0])
        counts = int(pairs.in_title[0]), int(pairs.in_body[0])
        return Evidence(True, score, *counts, terms, tuple(contributions))

    def relatedness(self, article: Encoded, others: Encoded) -> NDArray[np.float64]:
        """How well each of `others` would suit a reader of the one `article`, from 0 to 1."""
        rows = np.arange(len(others.vectors))
        features = related_features(article, others, np.zeros_like(rows), rows)
        return _rounded(self.related.predict(features, np.zeros(len(rows), np.float32)))

    @cached_property
    def _keyword_sets(self) -> KeywordSets:
        return KeywordSets(self.keywords, self.profiles, self.analyzer, self.sample, self.encoder)

    def _candidates(self, encoded: Encoded, keywords: KeywordSet) -> tuple[Pairs, Floats, Mentions]:
        comparison, mentions = encoded.comparison, encoded.mentions
        if keywords is not self._keyword_sets.own:
            comparison = compare(encoded, keywords.profiles)
            mentions = keywords.finder.find(encoded.documents)
        pairs = choose_pairs(comparison, encoded.standing, mentions)
        candidates = Candidates(
            pairs, encoded, encoded.standing, keywords.profiles, self.sample.landmarks
        )
        return pairs, candidates.features(self.reranker.features), mentions

    def _scores(self, pairs: Pairs, features: Floats, keywords: KeywordSet) -> NDArray[np.float64]:
        chances = self.reranker.predict(features, keywords.profiles.support[pairs.keyword])
        floor = np.where(pairs.in_title + pairs.in_body > 0, DEFAULT_MIN_SCORE, 0.0)
        return _rounded(floor + (1 - floor) * chances)


@lru_cache(maxsize=2)
def open_encoder(name: str | None) -> SentenceEncoder | None:
    return None if name is None else SentenceEncoder(name)


def _rounded(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Four places, and never 0: a page is ordered by the log of the score."""
    return np.maximum(scores.round(4), 1e-4)
