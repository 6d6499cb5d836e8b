"""The training input, chosen, checked and read."""

import hashlib
import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sakuin.arrays import Floats, Sparse
from sakuin.clicks.readers import read_matrix
from sakuin.embedding.fragments import Fragments, learn_fragments
from sakuin.embedding.terms import TITLE_WEIGHT, count_terms, inverse_frequencies, weigh_terms
from sakuin.embedding.texts import titles_of
from sakuin.embedding.words import learn_phrases
from sakuin.errors import DataError
from sakuin.events import Article, Click, Keyword
from sakuin.index.catalog import Catalog
from sakuin.index.versions import Versioned, in_order
from sakuin.ranking.naming import Namer, Naming, root_matrix, term_matrix
from sakuin.ranking.targets import Clues
from sakuin.text import Analyzer, Documents, MentionFinder, Mentions, train_analyzer
from sakuin.training.config import TrainConfig

LEAST_ARTICLES = 50
LEAST_TERMS = 50
LEAST_MENTIONS = 10


@dataclass(frozen=True)
class Corpus:
    keywords: tuple[Keyword, ...]
    namings: list[Naming]
    analyzer: Analyzer
    documents: Documents
    counts: Sparse
    idf: Floats
    terms: Sparse
    fragments: Fragments
    finder: MentionFinder
    mentions: Mentions
    clues: Clues

    @cached_property
    def own_terms(self) -> Sparse:
        """Keywords × terms."""
        return term_matrix([naming.terms for naming in self.namings], self.counts.shape[1])


def read_corpus(
    articles: Iterable[Article],
    keywords: Iterable[Keyword],
    clicks: Iterable[Click],
    config: TrainConfig,
) -> Corpus:
    live = tuple(Catalog.of(keywords).keywords.values())
    _require(len(live), 1, "keyword")
    chosen = choose_articles(articles, config.max_articles)
    _require(len(chosen), LEAST_ARTICLES, "articles with text", " A few thousand work best.")
    reads = read_matrix(clicks, [article.id for article in chosen])

    analyzer = train_analyzer(chosen, live, config.boilerplate)
    advice = " Give more or longer articles."
    _require(len(analyzer.vocabulary), LEAST_TERMS, "different words that recur", advice)
    documents, finder = analyzer.read(chosen), MentionFinder(live)
    if config.words.phrases:
        analyzer = analyzer.with_phrases(learn_phrases(documents.tokens, documents.offsets))
        documents = analyzer.read(chosen)
    mentions = finder.find(documents)
    advice = " Add keywords or synonyms that the articles use."
    mentioning = len(set(mentions.article.tolist()))
    _require(mentioning, LEAST_MENTIONS, "articles that mention a keyword", advice)
    counts = count_terms(documents, len(analyzer.vocabulary))
    namings = Namer(analyzer).namings(live, finder)
    idf = inverse_frequencies(counts)
    times = (TITLE_WEIGHT * mentions.in_title + mentions.in_body).astype(np.float32)
    return Corpus(
        keywords=live,
        namings=namings,
        analyzer=analyzer,
        documents=documents,
        counts=counts,
        idf=idf,
        terms=weigh_terms(counts, idf),
        fragments=learn_fragments(titles_of(documents)),
        finder=finder,
        mentions=mentions,
        clues=Clues(
            Sparse((times, (mentions.article, mentions.keyword)), shape=(len(chosen), len(live))),
            counts @ root_matrix(namings, counts.shape[1]).T,
            counts.sum(axis=1),
            reads,
        ),
    )


def choose_articles(records: Iterable[Article], limit: int) -> list[Article]:
    """The current version of up to `limit` articles, picked and ordered by a hash of the id.

    So memory is bounded, and the order of the input does not change the model.
    """
    held: dict[str, Versioned] = {}
    worst_first: list[tuple[int, str]] = []
    for record in in_order(records):
        article_id = record.article.id
        if article_id in held:
            held[article_id] = held[article_id].merge(record)
            continue
        held[article_id] = record
        rank = int.from_bytes(hashlib.blake2b(article_id.encode(), digest_size=8).digest())
        heapq.heappush(worst_first, (-rank, article_id))
        if len(held) > limit:
            del held[heapq.heappop(worst_first)[1]]
    current = (held[article_id].article for _, article_id in sorted(worst_first))
    return [one for one in current if one.title.strip() or one.body.strip()]


def _require(found: int, least: int, what: str, advice: str = "") -> None:
    if found < least:
        raise DataError(f"Training needs at least {least} {what}, and found {found}.{advice}")
