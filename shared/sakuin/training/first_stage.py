"""Fitting the projection and the profiles, on all of the corpus or on part of it."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from sakuin.arrays import LENGTH, Floats, Rows, Sparse, dense_row, from_rows
from sakuin.embedding.projection import Projection, train_projection
from sakuin.embedding.texts import Texts
from sakuin.ranking.profiles import Profiles
from sakuin.ranking.sample import Sample
from sakuin.ranking.term_weights import Nearness, TermFitter
from sakuin.text import Mentions
from sakuin.training.corpus import Corpus


@dataclass(frozen=True)
class Material:
    """The corpus in the forms that are learned from."""

    corpus: Corpus
    whole: Texts
    """Its `vectors` and `appeal` are the goals of the projection."""
    hidden: Texts
    """The same with some of the mentions hidden."""
    mentions: Mentions
    """Those that are not hidden."""
    keyword_sentences: Floats
    landmarks: Floats


@dataclass(frozen=True)
class Part:
    """Some of the articles and keywords, with the keywords' term weights fitted on those alone."""

    articles: Rows
    keywords: Rows
    targets: Sparse
    """Keywords × articles."""
    weights: Sparse

    def held_out(self, corpus: Corpus) -> Rows:
        return np.setdiff1d(np.arange(len(corpus.documents)), self.articles)


@dataclass(frozen=True)
class FirstStage:
    projection: Projection
    sample: Sample
    profiles: Profiles


def fit_part(corpus: Corpus, articles: Rows, keywords: Rows, pool: Executor) -> Part:
    """This needs no word vectors, so it can run while they are trained."""
    documents, width = corpus.documents, corpus.counts.shape[1]
    included = np.isin(np.arange(len(documents)), articles)
    tokens = documents.tokens[np.repeat(included, np.diff(documents.offsets))]
    targets = corpus.clues.targets[articles].T.tocsr()[keywords]
    fitter, nearness = TermFitter(corpus.terms[articles]), Nearness(tokens, width)

    def fit(row: int) -> tuple[Rows, Floats]:
        own = corpus.namings[keywords[row]].terms
        return fitter.fit(dense_row(targets, row), own, nearness.to(own))

    fits = list(pool.map(fit, range(len(keywords))))
    weights = from_rows([terms for terms, _ in fits], [values for _, values in fits], width)
    return Part(articles, keywords, targets, weights)


def fit_first_stage(material: Material, part: Part) -> FirstStage:
    corpus = material.corpus
    whole, hidden = material.whole.take(part.articles), material.hidden.take(part.articles)
    projection = train_projection(hidden.wording, whole.vectors / np.float32(LENGTH), whole.appeal)
    dense = (form.astype(np.int8) for form in (whole.vectors, whole.scdv, whole.sentences))
    sample = Sample(whole.counts, corpus.idf, material.landmarks, whole.named, *dense)
    namings = [corpus.namings[keyword] for keyword in part.keywords]
    sentences = material.keyword_sentences[part.keywords]
    profiles = sample.describe(part.targets, part.weights, namings, sentences)
    return FirstStage(projection, sample, profiles)


def with_usual_length(
    stages: Sequence[FirstStage], material: Material, parts: Sequence[Part]
) -> list[FirstStage]:
    """Measure it on what the last part leaves out, since a fit flatters its own articles."""
    unseen = material.whole.take(parts[-1].held_out(material.corpus))
    usual = stages[-1].projection.measure_usual_length(unseen.wording)
    return [replace(one, projection=replace(one.projection, usual_length=usual)) for one in stages]
