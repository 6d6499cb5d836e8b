"""What an evaluation found. `sakuin evaluate --json` prints these records as they stand."""

from dataclasses import dataclass
from datetime import datetime

from sakuin.evaluation.statistics import Estimate

EVALUATION_SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Result:
    method: str
    label: str
    ndcg: Estimate
    lead: Estimate | None
    """Sakuin's nDCG less this method's, paired by query. None for Sakuin itself."""
    relative_lead: Estimate | None
    """The lead as a share of this method's nDCG. None where that is nearly always 0."""


@dataclass(frozen=True, slots=True)
class PageQuality:
    """Sakuin's pages at one minimum score."""

    min_score: float
    precision: Estimate | None
    """The share of the judged articles on pages that are right. None if too few pages have any."""
    recall: Estimate | None
    """The share of the right articles that are on their page."""
    length: Estimate


@dataclass(frozen=True, slots=True)
class KeywordResult:
    keyword: str
    relevant: int
    ndcg: dict[str, float]
    first_titles: tuple[tuple[str, bool], ...]
    """The first judged articles in Sakuin's order, and whether each is right."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    name: str
    title: str
    explanation: str
    unit: str
    """What a query is: keywords, or articles."""
    queries: int
    results: tuple[Result, ...]
    """Sakuin's comes first."""
    rival: str
    """The alternative with the highest nDCG."""
    verdict: str
    """Against the rival: ahead, behind, or level if the lead's interval holds 0."""
    pages: PageQuality | None = None
    pages_by_min_score: tuple[PageQuality, ...] = ()
    keywords: tuple[KeywordResult, ...] = ()
    """Sakuin's worst against the rival first."""

    def result(self, method: str) -> Result:
        return next(result for result in self.results if result.method == method)


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    title: str
    reason: str


@dataclass(frozen=True, slots=True)
class PageSizes:
    """Every keyword's page, made of the held-out articles as they were written."""

    mean_length: float
    median_length: float
    empty: float
    """The share of pages with no article."""
    unnamed: float | None
    """The share of listed articles that do not name the keyword. None if nothing is listed."""


@dataclass(frozen=True, slots=True)
class NeighbourRecall:
    """The share of the true nearest neighbours that hnswlib finds."""

    indexed: int
    of_articles: Estimate | None
    of_keywords: Estimate | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    schema: int = EVALUATION_SCHEMA
    seed: int
    depth: int
    confidence: float
    min_score: float
    top: int
    split_at: datetime | None
    """None for a split at random."""
    training_articles: int
    held_out_articles: int
    keywords: int
    readers: int
    measures: tuple[Measure, ...]
    skipped: tuple[Skipped, ...]
    pages: PageSizes
    hnswlib_recall: NeighbourRecall
    notes: tuple[str, ...]

    def measure(self, name: str) -> Measure | None:
        return next((measure for measure in self.measures if measure.name == name), None)
