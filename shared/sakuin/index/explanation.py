"""Why an article is on a page, or at which step it fell out."""

from dataclasses import dataclass
from typing import Literal

from sakuin.index.listings import Placement
from sakuin.index.page import Omission
from sakuin.index.settings import ListingSettings
from sakuin.ranking import Evidence

Step = Literal["listed", "not_candidate", "low_score", "pending", "below_top"] | Omission


@dataclass(frozen=True, slots=True)
class Explanation:
    step: Step
    """`pending` means that the article matches, and the page has yet to hear of it."""
    evidence: Evidence
    placement: Placement


def explain(evidence: Evidence, placement: Placement, settings: ListingSettings) -> Explanation:
    step: Step
    if any(edit.action == "block" for edit in placement.edits):
        step = "blocked"
    elif placement.status != "unmatched":
        step = placement.status
    elif not evidence.candidate:
        step = "not_candidate"
    else:
        step = "low_score" if evidence.score < settings.min_score else "pending"
    return Explanation(step, evidence, placement)
