"""Cuts a stream of articles into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator

from sakuin.events import Article

BATCH_ARTICLES = 512
BATCH_CHARACTERS = 2_000_000


def article_batches[T](
    records: Iterable[T], article_of: Callable[[T], Article]
) -> Iterator[list[T]]:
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
