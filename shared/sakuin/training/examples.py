"""The rerankers' examples, each scored by a first stage that never saw its article."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sakuin.arrays import Rows, cosines, unit_sparse_rows
from sakuin.embedding.texts import Texts
from sakuin.ranking.candidates import choose_pairs, compare, standing_of
from sakuin.ranking.features import Candidates
from sakuin.ranking.related import RELATED_FEATURES, related_features
from sakuin.ranking.reranker import Examples
from sakuin.text import Mentions
from sakuin.training.first_stage import FirstStage, Material, Part

_ARTICLES_AT_ONCE = 512
_RELATED_QUERIES = 400
_RELATED_CANDIDATES = 40
_USUAL_OVERLAP = 0.3  # a cosine between sets of readers that counts as fully related


@dataclass(frozen=True)
class Fold:
    material: Material
    part: Part
    stage: FirstStage

    def keyword_examples(self, names: tuple[str, ...]) -> Examples:
        """The candidates of the held-out articles, with their mentions partly hidden."""
        held_out = self.part.held_out(self.material.corpus)
        batches = np.array_split(held_out, -(-len(held_out) // _ARTICLES_AT_ONCE))
        return join([self._keyword_batch(rows, names) for rows in batches], separate=False)

    def related_examples(self) -> Examples:
        """Held-out articles and their nearest neighbours, labelled by subjects and readers."""
        rows = self.part.held_out(self.material.corpus)
        texts, queries = self._project(self.material.whole, rows), np.arange(len(rows))
        queries = queries[:_RELATED_QUERIES]
        asking = texts.take(queries)
        near = cosines(asking.vectors, texts.vectors)
        near[queries, queries] = -np.inf
        nearest = np.argsort(-near, axis=1)[:, : min(_RELATED_CANDIDATES, len(rows) - 1)]
        left, right = np.repeat(queries, nearest.shape[1]), nearest.ravel()

        goals = self.material.whole.vectors[rows]
        labels = cosines(goals[queries], goals)[left, right].clip(0, 1)
        readers = unit_sparse_rows(self.material.corpus.clues.reads.T.tocsr()[rows])
        overlap = (readers[queries] @ readers.T).toarray()[left, right]
        is_read = self.material.corpus.clues.is_read[rows]
        by_readers = (labels + 3 * np.minimum(overlap / _USUAL_OVERLAP, 1)) / 4
        labels = np.where(is_read[left] & is_read[right], by_readers, labels)
        features = related_features(asking, texts, left, right)
        return Examples(
            RELATED_FEATURES,
            features,
            labels,
            labels,
            near[left, right],
            left,
            np.zeros_like(labels),
        )

    def _project(self, texts: Texts, rows: Rows) -> Texts:
        texts = texts.take(rows)
        return replace(texts, **self.stage.projection.transform(texts.wording)._asdict())

    def _keyword_batch(self, rows: Rows, names: tuple[str, ...]) -> Examples:
        texts, profiles = self._project(self.material.hidden, rows), self.stage.profiles
        comparison = compare(texts, profiles)
        standing = standing_of(comparison)
        mentions = _among(self.material.mentions, rows, self.part.keywords)
        pairs = choose_pairs(comparison, standing, mentions)
        features = Candidates(pairs, texts, standing, profiles, self.material.landmarks).features(
            names
        )
        clues = self.material.corpus.clues
        cells = rows[pairs.article], self.part.keywords[pairs.keyword]
        labels, relevance = clues.labels(*cells), clues.relevance(*cells)
        sizes = profiles.support[pairs.keyword]
        return Examples(names, features, labels, relevance, pairs.closeness, pairs.keyword, sizes)


def join(parts: Sequence[Examples], *, separate: bool = True) -> Examples:
    """Folds have first stages of their own, so their rows are kept in `separate` queries."""
    return Examples(
        parts[0].names,
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.relevance for part in parts]),
        np.concatenate([part.closeness for part in parts]),
        np.concatenate([p.queries * len(parts) + n * separate for n, p in enumerate(parts)]),
        np.concatenate([part.sizes for part in parts]),
    )


def _among(mentions: Mentions, articles: Rows, keywords: Rows) -> Mentions:
    """Those of the given articles and keywords, renumbered by position. Both are sorted."""
    kept = np.isin(mentions.article, articles) & np.isin(mentions.keyword, keywords)
    return Mentions(
        articles.searchsorted(mentions.article[kept]).astype(np.int32),
        keywords.searchsorted(mentions.keyword[kept]).astype(np.int32),
        mentions.in_title[kept],
        mentions.in_body[kept],
        mentions.first[kept],
    )
