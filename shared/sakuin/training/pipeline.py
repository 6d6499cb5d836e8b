"""The steps of training, in order."""

import importlib
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from sakuin.arrays import Floats, Sparse, quantise
from sakuin.clicks.space import READER_SPACES
from sakuin.embedding.scdv import Scdv, train_scdv
from sakuin.embedding.terms import weigh_terms
from sakuin.embedding.texts import Texts, embed_sentences, lead, named_matrix, titles_of
from sakuin.embedding.words import train_word_vectors
from sakuin.events import Article, Click, Keyword
from sakuin.files import Source, read_articles, read_clicks, read_keywords
from sakuin.model import Model
from sakuin.model.model import open_encoder
from sakuin.ranking.features import UNCONSTRAINED, default_features
from sakuin.ranking.landmarks import find_landmarks
from sakuin.ranking.negatives import choose_rows
from sakuin.ranking.reranker import Examples, Reranker, train_reranker
from sakuin.text import Mentions
from sakuin.training.config import TrainConfig
from sakuin.training.corpus import Corpus, read_corpus
from sakuin.training.examples import Fold, join
from sakuin.training.first_stage import (
    FirstStage,
    Material,
    Part,
    fit_first_stage,
    fit_part,
    with_usual_length,
)
from sakuin.training.goals import build_goals
from sakuin.training.hiding import hide_keywords

Progress = Callable[[str, float, float], object]
"""Called with a step's name, the steps done, and their number."""

_FOLDS = 3
_FOLD_KEYWORDS = 400  # bounds the cost of the folds, whatever the number of keywords
_STEPS = (
    "Learning the vocabulary",
    "Learning word vectors",
    "Fitting profiles",
    "Fitting the reranker",
)


@dataclass(frozen=True)
class Groundwork:
    """Everything but the rerankers."""

    corpus: Corpus
    scdv: Scdv
    stage: FirstStage
    folds: list[Fold]


def train(
    articles: Source,
    keywords: Source,
    clicks: Source | None = None,
    *,
    config: TrainConfig | None = None,
    progress: Progress | None = None,
) -> Model:
    """Train on files, or on iterables of records or dicts. The same input gives the same model."""
    reads = read_clicks(() if clicks is None else clicks)
    records = read_articles(articles), read_keywords(keywords), reads
    return train_on_records(*records, config or TrainConfig(), progress)


def train_on_records(
    articles: Iterable[Article],
    keywords: Iterable[Keyword],
    clicks: Iterable[Click],
    config: TrainConfig,
    progress: Progress | None,
) -> Model:
    """For records that a reader has checked. To check a click again costs as much as to read it."""

    def step(number: int) -> None:
        if progress:
            progress(_STEPS[number], number, len(_STEPS))

    open_encoder(config.encoder)  # a wrong name is reported before the long work
    step(0)
    corpus = read_corpus(articles, keywords, clicks, config)
    groundwork = lay_groundwork(corpus, config, step)
    step(3)
    return finish(groundwork, config)


def lay_groundwork(corpus: Corpus, config: TrainConfig, step: Callable[[int], None]) -> Groundwork:
    documents, seed = corpus.documents, config.seed
    random = np.random.default_rng(seed)
    # The thread limit holds only for libraries that are loaded. Threaded sums are not repeatable.
    for library in ("gensim", "sklearn.mixture"):
        importlib.import_module(library)
    with threadpool_limits(1), ThreadPoolExecutor(os.process_cpu_count()) as pool:
        step(1)
        vocabulary = corpus.analyzer.vocabulary
        words = pool.submit(
            train_word_vectors,
            documents.tokens,
            documents.offsets,
            vocabulary,
            config.words,
            seed,
            corpus.analyzer.labels,
        )
        parts = _fit_parts(corpus, random, pool)
        space = READER_SPACES[config.reader_space]
        goals = build_goals(corpus.clues.targets, corpus.terms, corpus.clues.reads, space, seed)
        scdv = train_scdv(words.result(), corpus.idf, corpus.counts, corpus.own_terms, seed)
        step(2)
        material = _prepare(corpus, scdv, goals, config, random)
        stages = list(pool.map(partial(fit_first_stage, material), parts))
        stage, *others = with_usual_length(stages, material, parts)
    folds = [Fold(material, *fold) for fold in zip(parts[1:], others, strict=True)]
    return Groundwork(corpus, scdv, stage, folds)


def finish(groundwork: Groundwork, config: TrainConfig) -> Model:
    corpus, stage, folds = groundwork.corpus, groundwork.stage, groundwork.folds
    names = config.features or default_features(float(corpus.clues.is_read.mean()))
    names = (*names, "encoder") if config.encoder else names
    with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
        related = pool.submit(_fit_related, folds, config)
        examples = join([fold.keyword_examples(names) for fold in folds])
        reranker = _fit_reranker(examples, config)
        return Model(
            keywords=corpus.keywords,
            analyzer=corpus.analyzer,
            fragments=corpus.fragments,
            scdv=groundwork.scdv,
            projection=stage.projection,
            profiles=stage.profiles,
            sample=stage.sample,
            reranker=reranker,
            related=related.result(),
            encoder_name=_portable(config.encoder),
        )


def _fit_parts(corpus: Corpus, random: np.random.Generator, pool: Executor) -> list[Part]:
    """The whole corpus, and then the corpus less each fold."""
    articles, keywords = np.arange(len(corpus.documents)), np.arange(len(corpus.keywords))
    some = np.sort(random.permutation(np.unique(corpus.mentions.keyword))[:_FOLD_KEYWORDS])
    fold = random.permutation(articles) % _FOLDS
    rests = [fit_part(corpus, articles[fold != number], some, pool) for number in range(_FOLDS)]
    return [fit_part(corpus, articles, keywords, pool), *rests]


def _prepare(
    corpus: Corpus, scdv: Scdv, goals: Floats, config: TrainConfig, random: np.random.Generator
) -> Material:
    articles, keywords = corpus.clues.targets.shape
    hiding, encoder = hide_keywords(corpus, random), open_encoder(config.encoder)
    leads = (lead(corpus.documents, row) for row in range(articles))
    sentences = embed_sentences(encoder, hiding.blank(leads, corpus.finder), articles)
    titles = titles_of(corpus.documents)

    def texts(counts: Sparse, titles: Iterable[str], mentions: Mentions) -> Texts:
        terms, named = weigh_terms(counts, corpus.idf), named_matrix(mentions, articles, keywords)
        return Texts(
            counts,
            terms,
            corpus.fragments.transform(titles),
            quantise(scdv.transform(counts)),
            quantise(goals),
            np.ones(articles, np.float32),
            corpus.clues.appeal,
            sentences,
            named,
        )

    return Material(
        corpus,
        whole=texts(corpus.counts, titles, corpus.mentions),
        hidden=texts(hiding.counts, hiding.blank(titles, corpus.finder), hiding.mentions),
        mentions=hiding.mentions,
        landmarks=find_landmarks(goals, config.seed),
        keyword_sentences=embed_sentences(encoder, (k.keyword for k in corpus.keywords), keywords),
    )


def _fit_reranker(examples: Examples, config: TrainConfig) -> Reranker:
    random = np.random.default_rng(config.seed)
    rows = choose_rows(examples, config.negative_share, config.temperature, random)
    return train_reranker(examples, rows, UNCONSTRAINED, config.loss, config.seed)


def _fit_related(folds: Sequence[Fold], config: TrainConfig) -> Reranker:
    examples = join([fold.related_examples() for fold in folds])
    rows = np.arange(len(examples.labels))
    return train_reranker(examples, rows, UNCONSTRAINED, "binary:logistic", config.seed)


def _portable(encoder: str | None) -> str | None:
    """A folder must be found again from any working directory."""
    return str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder
