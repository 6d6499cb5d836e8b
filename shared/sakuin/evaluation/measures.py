"""From every method's scores and one judge's verdicts to a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sakuin.arrays import Floats
from sakuin.evaluation.judges import Judgements
from sakuin.evaluation.methods import Scores
from sakuin.evaluation.pages import page_quality
from sakuin.evaluation.results import KeywordResult, Measure, Result
from sakuin.evaluation.statistics import Values, mean, ndcg, ratio
from sakuin.events import Article, Keyword
from sakuin.index.settings import ListingSettings

OURS = "sakuin"
LABELS = {
    OURS: "Sakuin",
    "bm25": "BM25",
    "tfidf": "TF-IDF Rocchio",
    "scdv": "SCDV cosine",
    "talk": "SCDV + XGBoost (the talk)",
    "chance": "Random order",
}
_MIN_SCORES = [step / 20 for step in range(20)]
_TITLES_SHOWN = 3
_TITLE_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Question:
    name: str
    title: str
    explanation: str


HIDDEN = Question(
    "hidden",
    "Keyword hidden",
    "The keyword is cut out of every held-out article, so only the rest of the text can place it. "
    "An article is right if it had the keyword in its title, or three times.",
)
READERS = Question(
    "readers",
    "Agreement with readers",
    "An article is right for a keyword if the people who read that keyword's earlier articles are "
    "clearly over-represented among its readers. Training saw none of its clicks.",
)
UNNAMED = Question(
    "readers_unnamed",
    "Readers, keyword not named",
    "As judged by readers, among the articles that never name the keyword: those that keyword "
    "search cannot find.",
)
EDITORS = Question("labels", "Editors' labels", "Judged by your own labels on held-out articles.")
RELATED = Question(
    "related",
    "Related articles",
    "For one held-out article, the others are ranked from text alone. The more readers two of "
    "them went on to share, the more the pair counts.",
)


def compare_listings(
    question: Question,
    judgements: Judgements,
    scores: Mapping[str, Scores],
    keywords: Sequence[Keyword],
    articles: Sequence[Article],
    settings: ListingSettings,
) -> Measure:
    rows = judgements.telling
    gains, ours = judgements.gains[rows], scores[OURS][rows]
    figures = {method: ndcg(each[rows], gains) for method, each in scores.items()}
    measure = _measure(question, "keywords", figures, LABELS)
    return replace(
        measure,
        pages=page_quality(ours, gains, settings.min_score, settings.top),
        pages_by_min_score=tuple(page_quality(ours, gains, s, settings.top) for s in _MIN_SCORES),
        keywords=tuple(
            KeywordResult(
                keywords[judgements.queries[rows[row]]].keyword,
                int(np.count_nonzero(gains[row] > 0)),
                {method: round(float(each[row]), 4) for method, each in figures.items()},
                _first_titles(ours[row], gains[row], articles),
            )
            for row in np.argsort(figures[OURS] - figures[measure.rival], kind="stable")
        ),
    )


def compare_related(gains: Floats, scores: Mapping[str, Scores]) -> Measure:
    figures = {method: ndcg(each, gains) for method, each in scores.items()}
    return _measure(RELATED, "articles", figures, LABELS | {"tfidf": "TF-IDF cosine"})


def _measure(
    question: Question, unit: str, figures: Mapping[str, Values], labels: Mapping[str, str]
) -> Measure:
    ours = figures[OURS]
    others = [
        Result(method, labels[method], mean(each), mean(ours - each), ratio(ours - each, each))
        for method, each in figures.items()
        if method != OURS
    ]
    rival = max(others, key=lambda result: result.ndcg.value)
    assert rival.lead is not None
    return Measure(
        name=question.name,
        title=question.title,
        explanation=question.explanation,
        unit=unit,
        queries=len(ours),
        results=(Result(OURS, labels[OURS], mean(ours), None, None), *others),
        rival=rival.method,
        verdict="ahead" if rival.lead.low > 0 else "behind" if rival.lead.high < 0 else "level",
    )


def _first_titles(
    scores: Scores, gains: Floats, articles: Sequence[Article]
) -> tuple[tuple[str, bool], ...]:
    judged = np.flatnonzero((scores > -np.inf) & ~np.isnan(gains))
    first = judged[np.argsort(-scores[judged], kind="stable")[:_TITLES_SHOWN]]
    return tuple(
        ((articles[row].title or articles[row].id)[:_TITLE_CHARACTERS], bool(gains[row] > 0))
        for row in first
    )
