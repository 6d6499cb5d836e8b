"""Scores batches of articles on every core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from itertools import chain, islice
from pathlib import Path

from threadpoolctl import threadpool_limits

from sakuin.events import Article, Keyword
from sakuin.index.scoring import Scored, Scorer
from sakuin.index.versions import Versioned
from sakuin.model import Model
from sakuin.ranking.reranker import load_xgboost_alone

MIN_BATCHES_FOR_HELP = 6
"""A smaller input is finished sooner than a helper can load the model."""
QUEUED_FOR_EACH = 4
"""Enough batches to keep a helper busy while this process scores one and stores them all."""

_scorer: Scorer

Batch = list[Versioned]


def score_batches(
    batches: Iterable[Batch],
    model: Model,
    model_folder: Path,
    keywords: Mapping[str, Keyword],
    min_score: float,
    processes: int,
) -> Iterator[tuple[Batch, dict[str, Scored]]]:
    """Batches with their scores by id, in no set order.

    This process takes a batch itself whenever the helpers have enough queued, so the load evens
    out and only a few batches are in memory.
    """
    batches = iter(batches)
    first = list(islice(batches, MIN_BATCHES_FOR_HELP))
    helpers = processes - 1 if len(first) == MIN_BATCHES_FOR_HELP else 0
    pool = ProcessPoolExecutor(
        max(helpers, 1),
        multiprocessing.get_context("spawn"),
        initializer=_start_helper,
        initargs=(model_folder, keywords, min_score),
    )
    queued: dict[Future[dict[str, Scored]], Batch] = {}
    scorer = Scorer(model, keywords, min_score, tagging=False)
    with pool, threadpool_limits(1):
        for batch in chain(first, batches):
            if len(queued) < QUEUED_FOR_EACH * helpers:
                queued[pool.submit(_help, _live(batch))] = batch
            else:
                yield batch, scorer.score_by_id(_live(batch))
            for future in [future for future in queued if future.done()]:
                yield queued.pop(future), future.result()
        for future, batch in reversed(queued.items()):
            if future.cancel():
                yield batch, scorer.score_by_id(_live(batch))
        for future in as_completed(each for each in queued if not each.cancelled()):
            yield queued[future], future.result()


def _live(batch: Batch) -> list[Article]:
    return [record.article for record in batch if not record.article.deleted]


def _start_helper(model_folder: Path, keywords: Mapping[str, Keyword], min_score: float) -> None:
    global _scorer
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    threading.Thread(target=_end_with_parent, daemon=True).start()
    load_xgboost_alone()
    _scorer = Scorer(Model.load(model_folder), keywords, min_score, tagging=False)
    threadpool_limits(1)
    gc.freeze()  # the model is not searched for garbage, neither now nor on the way out


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _help(articles: list[Article]) -> dict[str, Scored]:
    return _scorer.score_by_id(articles)
