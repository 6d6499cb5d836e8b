"""An evaluation's figures as text, the same in the terminal and on the page."""

from sakuin.evaluation.results import Evaluation, Measure
from sakuin.evaluation.statistics import Estimate

TOO_FEW = "too few to tell"
_VERDICTS = {"ahead": "ahead of", "behind": "behind", "level": "too close to tell from"}


def with_interval(estimate: Estimate | None, form: str = ".3f") -> str:
    return f"{estimate.value:{form}} ({interval(estimate, form)})" if estimate else TOO_FEW


def interval(estimate: Estimate, form: str = ".3f") -> str:
    return f"{estimate.low:{form}} to {estimate.high:{form}}"


def verdict(measure: Measure) -> str:
    rival = measure.result(measure.rival)
    if rival.method == "chance" and measure.verdict != "ahead":
        return "No method is clearly better than a random order."
    sentence = f"Sakuin is {_VERDICTS[measure.verdict]} {rival.label}, the best alternative"
    if measure.verdict == "level" or not rival.relative_lead:
        return f"{sentence}."
    return f"{sentence}: {with_interval(rival.relative_lead, '+.0%')}."


def summary(evaluation: Evaluation) -> str:
    at = evaluation.split_at
    held_out = f"published from {at:%Y-%m-%d %H:%M} UTC" if at else "chosen at random"
    readers = f" and {evaluation.readers:,} readers" if evaluation.readers else ""
    return (
        f"Trained on {evaluation.training_articles:,} articles, and tested on "
        f"{evaluation.held_out_articles:,} others {held_out}, "
        f"with {evaluation.keywords:,} keywords{readers}."
    )
