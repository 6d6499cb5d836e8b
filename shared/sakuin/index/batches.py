"""Cuts streams into batches of bounded size."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from sakuin.events import Article

BATCH_ARTICLES = 512
BATCH_CHARACTERS = 2_000_000

T = TypeVar("T")


def batched(records: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(records)
    while batch := list(itertools.islice(iterator, size)):
        yield batch


def article_batches(records: Iterable[T], article_of: Callable[[T], Article]) -> Iterator[list[T]]:
    """Bounded in text as well as in number: the model's working memory grows with both."""
    batch: list[T] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(article_of(record).body)
        if len(batch) == BATCH_ARTICLES or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
