"""A trained model. Every score is a pure function of the model, the keyword and the article."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, cosines, quantise
from sakuin.embedding.projection import DIMENSIONS, Embedded, Projection
from sakuin.embedding.scdv import Scdv
from sakuin.embedding.terms import count_terms, weigh_terms
from sakuin.events import Article, Keyword
from sakuin.model import folder
from sakuin.model.keyword_set import KeywordSet, KeywordSets
from sakuin.model.results import Encoded, Matches
from sakuin.ranking.candidates import Pairs, choose_pairs, compare, standing_of
from sakuin.ranking.features import FEATURES, pair_features
from sakuin.ranking.profiles import Profiles, Sample
from sakuin.ranking.reranker import Reranker
from sakuin.ranking.scores import DEFAULT_MIN_SCORE, Evidence
from sakuin.text import Analyzer, Mentions

_TERMS_EXPLAINED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Made by `sakuin.train` or `Model.load`."""

    keywords: tuple[Keyword, ...]
    analyzer: Analyzer
    scdv: Scdv
    projection: Projection
    profiles: Profiles
    sample: Sample
    reranker: Reranker

    dimensions = DIMENSIONS
    encoder = None

    def __repr__(self) -> str:
        return f"<Model {self.id}: {len(self.keywords):,} keywords>"

    @cached_property
    def id(self) -> str:
        """A hash of the content, the same before saving and after loading."""
        return folder.content_id(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder whole or not at all. Only an earlier model is ever replaced."""
        folder.save(self, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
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
        terms = weigh_terms(counts, self.scdv.idf)
        scdv = quantise(self.scdv.transform(counts))
        texts = Embedded(counts, terms, scdv, self.projection.transform(terms, scdv))
        comparison = compare(texts, self.profiles)
        return Encoded(
            **vars(texts),
            documents=documents,
            mentions=self._keyword_sets.own.finder.find(documents),
            comparison=comparison,
            standing=standing_of(comparison),
        )

    def match(self, encoded: Encoded, keywords: KeywordSet, min_score: float = 0.0) -> Matches:
        """Score each article for the keywords that it mentions or lies close to."""
        pairs, features, mentions = self._candidates(encoded, keywords)
        scores = self._scores(pairs, features)
        kept = np.flatnonzero(scores >= min_score)
        columns = (pairs.article, pairs.keyword, scores, pairs.in_title, pairs.in_body)
        return Matches(*(column[kept] for column in columns), mentions)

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
        effects = self.reranker.contributions(features)[0].astype(np.float64).round(4).tolist()
        contributions = sorted(zip(FEATURES, effects, strict=True), key=lambda pair: -abs(pair[1]))
        score = float(self._scores(pairs, features)[0])
        counts = int(pairs.in_title[0]), int(pairs.in_body[0])
        return Evidence(True, score, *counts, terms, tuple(contributions))

    def relatedness(self, article: Encoded, others: Encoded) -> NDArray[np.float64]:
        """How well each of `others` would suit a reader of the one `article`, from 0 to 1."""
        return cosines(article.vectors, others.vectors)[0].astype(np.float64).clip(1e-4, 1).round(4)

    @cached_property
    def _keyword_sets(self) -> KeywordSets:
        return KeywordSets(self.keywords, self.profiles, self.analyzer, self.sample)

    def _candidates(self, encoded: Encoded, keywords: KeywordSet) -> tuple[Pairs, Floats, Mentions]:
        comparison, mentions = encoded.comparison, encoded.mentions
        if keywords is not self._keyword_sets.own:
            comparison = compare(encoded, keywords.profiles)
            mentions = keywords.finder.find(encoded.documents)
        pairs = choose_pairs(comparison, encoded.standing, mentions)
        return pairs, pair_features(pairs, encoded, encoded.standing, keywords.profiles), mentions

    def _scores(self, pairs: Pairs, features: Floats) -> NDArray[np.float64]:
        floor = np.where(pairs.in_title + pairs.in_body > 0, DEFAULT_MIN_SCORE, 0.0)
        scores = floor + (1 - floor) * self.reranker.predict(features)
        return np.maximum(scores.round(4), 1e-4)
