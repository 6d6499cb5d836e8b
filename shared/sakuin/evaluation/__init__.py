"""Sakuin beside its alternatives, on articles that training never saw. It needs no labels."""

from sakuin.evaluation.labels import Label, read_labels
from sakuin.evaluation.report import to_html
from sakuin.evaluation.results import Evaluation
from sakuin.evaluation.run import evaluate

__all__ = ["Evaluation", "Label", "evaluate", "read_labels", "to_html"]
