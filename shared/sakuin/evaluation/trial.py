"""Puts each question to every method, or says why the data cannot answer it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sakuin.arrays import Rows, Sparse
from sakuin.evaluation import judges, measures
from sakuin.evaluation.collection import Collection, read_collection
from sakuin.evaluation.judges import Judgements
from sakuin.evaluation.labels import Label, by_labels
from sakuin.evaluation.measures import EDITORS, HIDDEN, READERS, RELATED, UNNAMED, Question
from sakuin.evaluation.methods import Method, Scores
from sakuin.evaluation.results import Measure, Skipped
from sakuin.evaluation.statistics import LEAST_QUERIES
from sakuin.index.settings import ListingSettings
from sakuin.model import Model
from sakuin.training.pipeline import Progress


@dataclass(frozen=True)
class Trial:
    model: Model
    methods: Mapping[str, Method]
    training: Collection
    held_out: Collection
    settings: ListingSettings
    seed: int
    progress: Progress

    def hidden(self) -> Measure | Skipped:
        judgements = judges.by_mentions(self.held_out, self.seed)
        lack = "keywords that a held-out article has in its title, or three times"
        if skipped := _too_few(HIDDEN, judgements, lack):
            return skipped
        scores: dict[str, Scores] = {m: np.empty(judgements.gains.shape) for m in self.methods}
        keywords = [self.model.keywords[position] for position in judgements.queries]
        for turn, (rows, articles) in enumerate(judges.hiding(self.held_out.articles, keywords)):
            self.progress(HIDDEN.title, turn, judges.HIDING_ROUNDS)
            texts = read_collection(self.model, articles)
            for name, method in self.methods.items():
                scores[name][rows] = method.listings(texts, judgements.queries[rows])
        return self._compare(HIDDEN, judgements, scores)

    def readers(self, earlier: Sparse, later: Sparse) -> Iterator[Measure | Skipped]:
        judgements = judges.by_readers(earlier, later, self.training.mentions, self.seed)
        lack = "keywords whose readers clearly favour some held-out article"
        if skipped := _too_few(READERS, judgements, lack):
            yield from (skipped, Skipped(UNNAMED.name, UNNAMED.title, skipped.reason))
            return
        scores = self._listings(READERS, judgements.queries)
        yield self._compare(READERS, judgements, scores)

        named = self.held_out.mentions[:, judgements.queries].T.toarray() > 0
        rest = Judgements(judgements.queries, np.where(named, np.nan, judgements.gains))
        yield _too_few(UNNAMED, rest, f"{lack} that does not name them") or self._compare(
            UNNAMED, rest, {name: np.where(named, -np.inf, each) for name, each in scores.items()}
        )

    def related(self, later: Sparse) -> Measure | Skipped:
        judgements = judges.by_shared_readers(later, self.seed)
        lack = "held-out articles that share readers with some of the others, but not all"
        if skipped := _too_few(RELATED, judgements, lack):
            return skipped
        rows = judgements.telling
        scores = {
            name: method.related(self.held_out, judgements.queries[rows])
            for name, method in self._in_turn(RELATED)
        }
        return measures.compare_related(judgements.gains[rows], scores)

    def labelled(self, labels: Sequence[Label]) -> tuple[Measure | Skipped, str]:
        """With a note of how many labels could be used."""
        judgements, used = by_labels(labels, self.model.keywords, self.held_out.articles, self.seed)
        lack = "keywords with both a right and a wrong held-out article"
        outcome = _too_few(EDITORS, judgements, lack) or self._compare(
            EDITORS, judgements, self._listings(EDITORS, judgements.queries)
        )
        note = f"{used:,} of {len(labels):,} labels are on a known keyword and a held-out article."
        return outcome, note

    def _in_turn(self, question: Question) -> Iterator[tuple[str, Method]]:
        for done, named_method in enumerate(self.methods.items()):
            self.progress(question.title, done, len(self.methods))
            yield named_method

    def _listings(self, question: Question, keywords: Rows) -> dict[str, Scores]:
        return {name: m.listings(self.held_out, keywords) for name, m in self._in_turn(question)}

    def _compare(
        self, question: Question, judgements: Judgements, scores: Mapping[str, Scores]
    ) -> Measure:
        keywords, articles = self.model.keywords, self.held_out.articles
        return measures.compare_listings(
            question, judgements, scores, keywords, articles, self.settings
        )


def _too_few(question: Question, judgements: Judgements, lack: str) -> Skipped | None:
    if (count := len(judgements.telling)) >= LEAST_QUERIES:
        return None
    reason = f"It needs {LEAST_QUERIES} {lack}, and found {count or 'none'}."
    return Skipped(question.name, question.title, reason)
