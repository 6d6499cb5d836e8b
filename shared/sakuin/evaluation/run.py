"""An evaluation from start to end: split, train, judge."""

import os
from collections.abc import Iterable

import numpy as np
from threadpoolctl import threadpool_limits

from sakuin.clicks.readers import read_matrix
from sakuin.errors import ConfigError, DataError
from sakuin.evaluation import methods
from sakuin.evaluation.collection import Collection, read_collection
from sakuin.evaluation.judges import reads_of
from sakuin.evaluation.labels import Label, read_labels
from sakuin.evaluation.measures import LABELS, OURS, READERS, RELATED, UNNAMED
from sakuin.evaluation.pages import page_sizes
from sakuin.evaluation.recall import neighbour_recall
from sakuin.evaluation.results import Evaluation, Measure, Skipped
from sakuin.evaluation.split import LEAST_HELD_OUT, Split, split
from sakuin.evaluation.statistics import CONFIDENCE, DEPTH
from sakuin.evaluation.talk import train_talk
from sakuin.evaluation.trial import Trial
from sakuin.files import Source, read_articles, read_clicks, read_keywords
from sakuin.index.settings import ListingSettings
from sakuin.model import Model
from sakuin.ranking import DEFAULT_MIN_SCORE
from sakuin.training import TrainConfig
from sakuin.training.pipeline import Progress, train_on_records


def evaluate(
    articles: Source,
    keywords: Source,
    clicks: Source | None = None,
    labels: str | os.PathLike[str] | Iterable[Label] | None = None,
    *,
    held_out: float = 0.2,
    min_score: float = DEFAULT_MIN_SCORE,
    config: TrainConfig | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Train Sakuin and its alternatives on the older articles, and compare them on the newest.

    `held_out` is the share of the articles that no method trains on. The same input and
    `config.seed` give the same result.
    """
    if not 0 < held_out <= 0.5:
        raise ConfigError(f"held-out must be above 0 and at most 0.5, not {held_out}.")
    settings, config = ListingSettings(min_score=min_score), config or TrainConfig()
    progress = progress or (lambda *_: None)
    marks = read_labels(labels) if isinstance(labels, str | os.PathLike) else list(labels or ())
    names = list(read_keywords(keywords))
    read = read_clicks(() if clicks is None else clicks)
    parts = split(read_articles(articles), read, held_out, config.max_articles, config.seed)
    model = train_on_records(parts.training, names, parts.training_clicks, config, progress)

    notes = list(parts.notes)
    with threadpool_limits(1):  # as in training, so that no figure depends on the machine's cores
        progress("Training the alternatives", 0, 1)
        training = read_collection(model, parts.training)
        cold = _cold_texts(model, parts, training, notes)
        rivals = _methods(model, training, parts, config.seed, notes)
        trial = Trial(model, rivals, training, cold, settings, config.seed, progress)

        outcomes = [trial.hidden()]
        earlier, later = reads_of(parts.clicks, training, cold)
        if later.nnz:
            outcomes += [*trial.readers(earlier, later), trial.related(later)]
        else:
            reason = _why_no_readers(parts)
            outcomes += [Skipped(q.name, q.title, reason) for q in (READERS, UNNAMED, RELATED)]
        if marks:
            outcome, note = trial.labelled(marks)
            outcomes.append(outcome)
            notes.append(note)
        keyword_vectors = model.keyword_set(model.keywords).vectors
        recall = neighbour_recall(training.vectors, cold.vectors, keyword_vectors, config.seed)

    return Evaluation(
        seed=config.seed,
        depth=DEPTH,
        confidence=CONFIDENCE,
        min_score=settings.min_score,
        top=settings.top,
        split_at=parts.boundary,
        training_articles=len(training),
        held_out_articles=len(cold),
        keywords=len(model.keywords),
        readers=later.shape[0],
        measures=tuple(each for each in outcomes if isinstance(each, Measure)),
        skipped=tuple(each for each in outcomes if isinstance(each, Skipped)),
        pages=page_sizes(cold, settings),
        hnswlib_recall=recall,
        notes=tuple(notes),
    )


def _cold_texts(model: Model, parts: Split, training: Collection, notes: list[str]) -> Collection:
    cold = read_collection(model, parts.held_out).without_copies(training)
    copies = len(parts.held_out) - len(cold)
    if len(cold) < LEAST_HELD_OUT / 2:
        raise DataError(
            f"{copies:,} of the {len(parts.held_out):,} held-out articles are copies of others, "
            "which leaves too few to evaluate on. Give articles that differ in their text."
        )
    if copies:
        notes.append(f"Held-out articles left out as copies of others: {copies:,}.")
    return cold


def _methods(
    model: Model, training: Collection, parts: Split, seed: int, notes: list[str]
) -> dict[str, methods.Method]:
    names = methods.keyword_terms(model)
    scdv = methods.thorough_scdv(model, training, names, seed)
    found: dict[str, methods.Method] = {
        OURS: methods.Sakuin(model),
        "bm25": methods.Bm25(names),
        "tfidf": methods.TfIdf(names, model.scdv.idf, training),
        "scdv": methods.ScdvCosine(scdv, names, training),
    }
    reads = read_matrix(parts.training_clicks, [one.id for one in training.articles])
    if talk := train_talk(training, reads, scdv, names, seed):
        found["talk"] = talk
    else:
        notes.append(
            f"{LABELS['talk']} is left out: it has no like and unlike pairs to learn from."
        )
    return found | {"chance": methods.Chance(np.random.default_rng(seed))}


def _why_no_readers(parts: Split) -> str:
    if not parts.clicks:
        return "It needs clicks on these articles."
    return (
        "No held-out article has a reader who also read another. Impressions, and clicks made on "
        "a keyword's page, do not count."
    )
