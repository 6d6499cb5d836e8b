"""Who read what, as a matrix. Readers' ids go no further than this module."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from sakuin.arrays import Floats, Sparse, distinct
from sakuin.events import Click

_LEAST_SPREAD = 0.5
_READERS_AT_ONCE = 20_000


def read_matrix(clicks: Iterable[Click], article_ids: Sequence[str]) -> Sparse:
    """Readers × articles: 1 where the reader opened the article, however often.

    Clicks made on a listing are left out. They show where we put an article, so learning from
    them would entrench our own mistakes. So are readers of one article, who link nothing.
    """
    columns = {article_id: column for column, article_id in enumerate(article_ids)}
    readers: dict[str, int] = {}
    cells = array("q")
    for click in clicks:
        column = columns.get(click.item_id)
        if column is not None and click.type == "click" and click.keyword is None:
            cells.append(readers.setdefault(click.user_id, len(readers)) * len(columns) + column)
    reader, article = np.divmod(distinct(np.frombuffer(cells, np.int64)), len(columns))
    ones = np.ones(len(reader), np.float32)
    shape = (len(readers), len(columns))
    reads = Sparse((ones, (reader.astype(np.int32), article.astype(np.int32))), shape=shape)
    by_id = np.array([readers[user_id] for user_id in sorted(readers)], np.int32)
    reads = reads[by_id]  # the order of the clicks must not change the model
    return reads[np.flatnonzero(np.diff(reads.indptr) > 1)]


def appeal(reads: Sparse) -> Floats:
    """For each article, the log of its number of readers, standardised and kept within ±2.

    It is 0 for one that no one read, which may only be older than the log of clicks.
    """
    readers = reads.sum(axis=0)
    read, scores = np.flatnonzero(readers), np.zeros(len(readers), np.float32)
    if len(read):
        logs = np.log(readers[read])
        scores[read] = (logs - logs.mean()) / max(logs.std(), _LEAST_SPREAD)
    return scores.clip(-2, 2)


def affinity(reads: Sparse, strengths: Sparse) -> Floats:
    """Articles × keywords: the share of the keyword in what else each article's readers read.

    It is the excess over the keyword's share of all reading, and shrinks with few readers.
    `strengths` is articles × keywords. An article's own mentions never count towards its share.
    """
    readers = reads.sum(axis=0)
    telling = 1 / np.sqrt(readers[:, None] + 1)  # a hit says little about its reader
    # The last column, a keyword that every article is about, measures the reading as a whole.
    amounts = np.hstack([strengths.toarray() * telling, telling], dtype=np.float32)
    totals = _read_with(reads, amounts)
    overall, reading = readers @ amounts, totals[:, -1:]
    shares: Floats = (totals - reading * (overall / overall[-1])) / (reading + 1) ** 0.75
    return shares[:, :-1].clip(0)


def _read_with(reads: Sparse, amounts: Floats) -> Floats:
    """For each article: the sum over its readers of the mean amounts in their other articles."""
    totals, own = np.zeros_like(amounts), np.zeros(len(amounts), np.float32)
    for start in range(0, reads.shape[0], _READERS_AT_ONCE):
        some = reads[start : start + _READERS_AT_ONCE]
        weights = 1 / (np.diff(some.indptr).astype(np.float32) - 1)
        totals += some.T @ (weights[:, None] * (some @ amounts))
        own += weights @ some
    return totals - own[:, None] * amounts
