"""Phrases that would make good keywords, and that the dictionary lacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Rows
from sakuin.embedding.terms import TITLE_WEIGHT
from sakuin.events import Article, Keyword
from sakuin.index.batches import article_batches
from sakuin.model import Model
from sakuin.tagging.candidates import candidates
from sakuin.text import Analyzer, MentionFinder, keyword_key
from sakuin.text.documents import clean
from sakuin.words.dictionary import Dictionary
from sakuin.words.space import WordSpace, best_first

_OPENING = 200  # characters of a body; a subject is named by then
_MOST_PHRASES = 5000
_LEAST_ARTICLES = 3
_FULL_PAGE = 20  # articles; more make no better a keyword
_PRIOR_ARTICLES = 5


@dataclass(frozen=True, slots=True)
class SuggestedKeyword:
    keyword: str
    score: float
    articles: int
    """Those that are about it: it is in the title, or three times in the body."""
    like: str | None
    """The most similar keyword."""
    type: str | None
    """That keyword's type."""


def suggest_keywords(
    model: Model, articles: Sequence[Article], keywords: Sequence[Keyword] = (), limit: int = 20
) -> list[SuggestedKeyword]:
    """The best first. `keywords` are those added since training.

    A good keyword is the subject of most articles that mention it, stands as a noun phrase of its
    own, fills a page, and resembles a keyword that the site already has.
    """
    dictionary = Dictionary.of(model, keywords)
    seen = _noun_phrases(articles, model.analyzer)
    phrases = dictionary.lacking([phrase for phrase, _ in seen.most_common(_MOST_PHRASES)])
    if not phrases:
        return []
    mentioning, about = _count_articles(phrases, articles, model.analyzer)
    like, cosines = dictionary.nearest(WordSpace(model.analyzer, model.scdv.word_vectors), phrases)
    scores = (
        (about >= _LEAST_ARTICLES)
        * (about / (mentioning + _PRIOR_ARTICLES))
        * np.minimum(np.array([seen[phrase] for phrase in phrases]) / about.clip(1), 1)
        * np.sqrt(np.minimum(about / _FULL_PAGE, 1))
        * ((1 + cosines) / 2)
    )
    suggestions = []
    best = best_first(scores, limit)
    for place in best[scores[best] > 0]:
        near = like[place]
        facts = round(float(scores[place]), 4), int(about[place])
        kin = (near.keyword, near.type) if near else (None, None)
        suggestions.append(SuggestedKeyword(phrases[place], *facts, *kin))
    return suggestions


def _noun_phrases(articles: Sequence[Article], analyzer: Analyzer) -> Counter[str]:
    """How many articles open with each phrase, under its commonest spelling. Two at least."""
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for article in articles:
        title, body = analyzer.boilerplate.remove(clean(article.title), clean(article.body))
        for found in candidates(f"{title}\n{body[:_OPENING]}"):
            spellings.setdefault(found.words, Counter())[found.text] += 1
    names: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for each in spellings.values():
        if each.total() > 1:
            text = each.most_common(1)[0][0]
            seen[names.setdefault(keyword_key(text), text)] += each.total()
    return seen


def _count_articles(
    phrases: Sequence[str], articles: Sequence[Article], analyzer: Analyzer
) -> tuple[Rows, Rows]:
    """For each phrase, the articles that mention it and those that are about it."""
    finder = MentionFinder([Keyword(phrase) for phrase in phrases])
    mentioning, about = np.zeros((2, len(phrases)), np.int64)
    for batch in article_batches(articles, lambda article: article):
        found = finder.find(analyzer.read(batch))
        is_about = TITLE_WEIGHT * found.in_title + found.in_body >= TITLE_WEIGHT
        mentioning += np.bincount(found.keyword, minlength=len(phrases))
        about += np.bincount(found.keyword[is_about], minlength=len(phrases))
    return mentioning, about
