"""What counts as right, where nobody has said: the mentions that were cut out, and the readers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from sakuin.arrays import Floats, Rows, Sparse, row_of_entries, with_data
from sakuin.clicks.readers import read_matrix
from sakuin.evaluation.collection import Collection
from sakuin.events import Article, Click, Keyword
from sakuin.text import MentionFinder, Span

MOST_QUERIES = 500
HIDING_ROUNDS = 4

_GAP = " | "  # a space alone would let the words on either side join into a new mention
_LIFT = 2
_LEAST_FOLLOWERS = 3
_SIGNIFICANCE = 0.001
_LEAST_SHARED_READERS = 2


@dataclass(frozen=True)
class Judgements:
    queries: Rows
    """Positions of keywords, or rows of held-out articles."""
    gains: Floats
    """Queries × held-out articles: above 0 if right, 0 if wrong, NaN if not judged."""

    @property
    def telling(self) -> Rows:
        """The rows with something right and something wrong. No other can tell methods apart."""
        return np.flatnonzero((self.gains > 0).any(axis=1) & (self.gains == 0).any(axis=1))


def by_mentions(held_out: Collection, seed: int) -> Judgements:
    """Right: the keyword is in the title, or three times in the body. Fewer are not judged."""
    strengths = held_out.strengths
    keywords = choose_queries(strengths.indices[strengths.data == 1], seed)
    gains = strengths[:, keywords].T.toarray()
    gains[(gains > 0) & (gains < 1)] = np.nan
    return Judgements(keywords, gains)


def hiding(
    articles: Sequence[Article], keywords: Sequence[Keyword]
) -> Iterator[tuple[Rows, list[Article]]]:
    """Some positions in `keywords`, and the articles with those cut out, until all have been.

    A round for each keyword would cost too much, and one for all would leave a short text with
    nothing to go on.
    """
    finder = MentionFinder(keywords)
    spans = [(finder.spans(one.title), finder.spans(one.body)) for one in articles]
    for turn in range(min(HIDING_ROUNDS, len(keywords))):
        cut = [
            replace(one, title=_cut(one.title, in_title, turn), body=_cut(one.body, in_body, turn))
            for one, (in_title, in_body) in zip(articles, spans, strict=True)
        ]
        yield np.arange(turn, len(keywords), HIDING_ROUNDS), cut


def reads_of(
    clicks: Iterable[Click], training: Collection, held_out: Collection
) -> tuple[Sparse, Sparse]:
    """Readers × training articles, and the same readers × held-out articles."""
    reads = read_matrix(clicks, [one.id for one in (*training.articles, *held_out.articles)])
    return reads[:, : len(training)], reads[:, len(training) :]


def by_readers(earlier: Sparse, later: Sparse, named: Sparse, seed: int) -> Judgements:
    """Right: the keyword's followers are at least twice as common among the article's readers as
    among readers at large, and a binomial test rules out luck.

    A follower read the training articles that name the keyword at twice the usual rate. `earlier`
    and `later` are from `reads_of`, and `named` is training articles × keywords. An article with
    too few readers to pass is not judged.
    """
    keywords = choose_queries(named.indices, seed)
    on_keyword = Sparse(earlier @ named[:, keywords].sign())
    totals = earlier.sum(axis=1)
    usual = on_keyword.sum(axis=0) / max(totals.sum(), 1)
    expected = totals[row_of_entries(on_keyword)] * usual[on_keyword.indices]
    follows = with_data(on_keyword, (on_keyword.data >= _LIFT * expected).astype(np.float32))

    followers = (follows.T @ later).toarray()
    readers = (totals > 0) @ later
    share = followers.sum(axis=1, keepdims=True) / max(readers.sum(), 1)
    luck = special.bdtrc(followers - 1, readers.astype(np.int64), share)
    is_common = followers >= np.maximum(_LIFT * share * readers, _LEAST_FOLLOWERS)
    gains = (is_common & (luck < _SIGNIFICANCE)).astype(np.float32)
    gains[:, readers < _LEAST_FOLLOWERS] = np.nan
    return Judgements(keywords, gains)


def by_shared_readers(later: Sparse, seed: int, most: int = MOST_QUERIES) -> Judgements:
    """The gain is the cosine of two articles' sets of readers, if they share at least two."""
    readers = later.sum(axis=0)
    is_read = readers >= _LEAST_SHARED_READERS
    articles = choose_queries(np.flatnonzero(is_read), seed, most)
    shared = (later[:, articles].T @ later).toarray()
    shared[shared < _LEAST_SHARED_READERS] = 0
    gains = shared / np.sqrt(np.outer(readers[articles], readers).clip(1))
    gains[:, ~is_read] = np.nan
    gains[np.arange(len(articles)), articles] = np.nan
    return Judgements(articles, gains)


def choose_queries(positions: Rows, seed: int, most: int = MOST_QUERIES) -> Rows:
    """A random few of the distinct positions."""
    return np.random.default_rng(seed).permutation(np.unique(positions))[:most]


def _cut(text: str, spans: Sequence[Span], turn: int) -> str:
    kept, end = [], 0
    for span in spans:
        if span.keyword % HIDING_ROUNDS == turn:
            kept.append(text[end : span.start])
            end = max(end, span.end)
    return _GAP.join([*kept, text[end:]])
