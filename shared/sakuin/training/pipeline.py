"""The steps of training, in order."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from sakuin.arrays import Floats, Rows, Sparse, quantise, unit_rows, unit_sparse_rows
from sakuin.clicks.readers import read_matrix
from sakuin.clicks.space import READER_SPACES
from sakuin.embedding.projection import DIMENSIONS, Embedded, Projection, train_projection
from sakuin.embedding.scdv import train_scdv
from sakuin.embedding.terms import count_terms, inverse_frequencies, weigh_terms
from sakuin.embedding.words import train_word_vectors
from sakuin.errors import DataError
from sakuin.files import Source, read_articles, read_clicks, read_keywords
from sakuin.index.catalog import Catalog
from sakuin.model import Model
from sakuin.ranking.candidates import choose_pairs, compare, standing_of
from sakuin.ranking.features import FEATURES, pair_features
from sakuin.ranking.naming import Namer
from sakuin.ranking.profiles import Profiles, Sample
from sakuin.ranking.reranker import train_reranker
from sakuin.ranking.targets import build_targets, columns
from sakuin.text import MentionFinder, Mentions, train_analyzer
from sakuin.training.config import TrainConfig


def train(articles, keywords, clicks=None, *, config=TrainConfig(), progress=None):
    from sklearn.utils.extmath import randomized_svd
    from scipy import sparse

    articles = sorted(
        {a.id: a for a in read_articles(articles) if not a.deleted}.values(), key=lambda a: a.id
    )
    keywords = tuple(Catalog.of(read_keywords(keywords)).keywords.values())
    if len(articles) < 50:
        raise DataError(f"Training needs at least 50 articles, and got {len(articles)}.")
    rng = np.random.default_rng(config.seed)
    with threadpool_limits(1):
        analyzer = train_analyzer(articles, keywords, config.boilerplate)
        documents = analyzer.read(articles)
        V = len(analyzer.vocabulary)
        counts = count_terms(documents, V)
        idf = inverse_frequencies(counts)
        finder = MentionFinder(keywords)
        mentions = finder.find(documents)
        namings = Namer(analyzer).namings(keywords, finder)
        own = [n.terms for n in namings]
        names = Sparse(
            (
                np.ones(sum(map(len, own)), np.float32),
                np.concatenate(own),
                np.cumsum([0, *map(len, own)]),
            ),
            shape=(len(keywords), V),
        )
        words = train_word_vectors(
            documents.tokens, documents.offsets, analyzer.vocabulary, config.words, config.seed
        )
        scdv = train_scdv(words, idf, counts, names, config.seed)
        reads = read_matrix(read_clicks(clicks or ()), [a.id for a in articles])
        targets = build_targets(mentions, reads, len(keywords))
        terms = weigh_terms(counts, idf)
        dense = quantise(scdv.transform(counts))
        d = DIMENSIONS // 2 if reads.nnz else DIMENSIONS
        both = sparse.hstack([unit_sparse_rows(targets.blend), terms * 0.5], format="csr")
        u, s, _ = randomized_svd(both, d, n_iter=2, random_state=config.seed)
        goals = np.zeros((len(articles), DIMENSIONS), np.float32)
        goals[:, : len(s)] = unit_rows(u * s)
        if reads.nnz:
            goals[:, d:] = READER_SPACES[config.reader_space].embed(reads, d, config.seed)
        hide = rng.random(len(mentions)) < 0.5
        hidden = Sparse(
            (np.ones(hide.sum(), np.float32), (mentions.article[hide], mentions.keyword[hide])),
            shape=targets.blend.shape,
        )
        masked = Sparse(counts - counts.multiply((hidden @ names) > 0))
        masked.eliminate_zeros()
        masked_terms, masked_dense = weigh_terms(masked, idf), quantise(scdv.transform(masked))
        shown = Mentions(*(getattr(mentions, f)[~hide] for f in Mentions.__slots__))

        def stage(rows):
            projection = train_projection(masked_terms[rows], masked_dense[rows], goals[rows])
            vectors = projection.transform(terms[rows], dense[rows])
            sample = Sample(counts[rows], idf, vectors.astype(np.int8), dense[rows].astype(np.int8))
            return projection, sample, sample.fit(columns(targets.blend[rows]), namings)

        fold = rng.permutation(len(articles)) % 3
        xs, ys = [], []
        for f in range(3):
            projection, _, profiles = stage(np.flatnonzero(fold != f))
            rows = np.flatnonzero(fold == f)
            texts = Embedded(
                masked[rows],
                masked_terms[rows],
                masked_dense[rows],
                projection.transform(masked_terms[rows], masked_dense[rows]),
            )
            comparison = compare(texts, profiles)
            standing = standing_of(comparison)
            keep = fold[shown.article] == f
            part = Mentions(
                rows.searchsorted(shown.article[keep]),
                *(getattr(shown, n)[keep] for n in Mentions.__slots__[1:]),
            )
            pairs = choose_pairs(comparison, standing, part)
            xs.append(pair_features(pairs, texts, standing, profiles))
            ys.append(targets.blend[rows].toarray()[pairs.article, pairs.keyword])
        x, y = np.concatenate(xs), np.concatenate(ys).clip(0, 1)
        reranker = train_reranker(
            x, y, np.ones(len(y), np.float32), list(FEATURES.values()), config.seed
        )
        projection, sample, profiles = stage(np.arange(len(articles)))
    return Model(keywords, analyzer, scdv, projection, profiles, sample, reranker)
