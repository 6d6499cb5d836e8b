"""What readers do on our own pages, and how far that moves an article.

An article's lift is (clicks + PRIOR) / (expected clicks + PRIOR). Expected clicks are its
exposure, which discounts impressions far down the page, times the click rate of the rest of the
page. A reader counts once for a keyword and article, however often they come back.
"""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from sakuin.events import Click
from sakuin.text import keyword_key

NEVER = 0
UNDATED = 10**7
"""The day of an event with no `ts`. It never leaves the window."""

FULL_EXPOSURE = 1_000
POSITION_DECAY = 0.75
"""Position p is looked at p ** -0.75 times as often as the first."""
UNKNOWN_POSITION = 10

PRIOR_CLICKS = 5
PRIOR_RATE, PRIOR_RATE_WEIGHT = 0.1, 50
MIN_READERS = 5
CHANCE_DEVIATIONS = 2
"""Clicks within this many standard deviations of the expected move nothing."""
TOLERATED_DOUBLINGS = 0.5
"""Layouts differ in how fast attention falls, so this much of a lift may be position alone."""
STEPS_PER_DOUBLING = 4
DROP_LIFT, DROP_POSITION = 0.25, 10

_page_key = lru_cache(maxsize=16_384)(keyword_key)


class Feedback(NamedTuple):
    """One reader's latest dealings with one article on one page. Days are UTC ordinals."""

    key: str
    id: str
    reader: int
    seen_day: int
    exposure: int
    """Of the best position on `seen_day`; 0 if no position was given."""
    clicked_day: int

    def merge(self, other: Feedback) -> Feedback:
        """Commutative, associative and idempotent."""
        seen = max((self.seen_day, self.exposure), (other.seen_day, other.exposure))
        return Feedback(*self[:3], *seen, max(self.clicked_day, other.clicked_day))


class Tally(NamedTuple):
    """Sums over the readers of one article on one page, within the window."""

    readers: int
    exposure: int
    clicks: int


@dataclass(frozen=True, slots=True)
class Verdict:
    readers: int
    clicks: int
    expected_clicks: float
    boost: float
    """A factor on the score, from 0.5 to 2, for ordering only."""
    dropped: bool


def day_of(time: datetime) -> int:
    return time.astimezone(UTC).toordinal()


def exposure_at(position: int) -> int:
    return math.ceil(FULL_EXPOSURE * math.pow(min(max(position, 1), 10_000), -POSITION_DECAY))


def feedback_from(clicks: Iterable[Click]) -> list[Feedback]:
    """One state for each page, article and reader. Clicks made elsewhere are left out."""
    states: dict[tuple[str, str, int], Feedback] = {}
    for click in clicks:
        if not click.keyword:
            continue
        key = _page_key(click.keyword)
        # The hash covers the page and article too, so that a reader cannot be followed across them.
        digest = hashlib.blake2b(f"{key}\0{click.item_id}\0{click.user_id}".encode(), digest_size=6)
        name = key, click.item_id, int.from_bytes(digest.digest())
        day = UNDATED if click.ts is None else day_of(click.ts)
        exposure = 0 if click.position is None else exposure_at(click.position)
        state = Feedback(*name, day, exposure, day if click.type == "click" else NEVER)
        states[name] = states[name].merge(state) if name in states else state
    return list(states.values())


def judge(page: Mapping[str, Tally]) -> dict[str, Verdict]:
    """A verdict on each article of one page. An article with few readers counts for nothing."""
    counted = [tally for tally in page.values() if tally.readers >= MIN_READERS]
    page_clicks = sum(tally.clicks for tally in counted)
    page_exposure = sum(tally.exposure for tally in counted)
    verdicts = {}
    for article_id, (readers, exposure, clicks) in page.items():
        if readers < MIN_READERS:
            verdicts[article_id] = Verdict(readers, clicks, clicks, 1.0, dropped=False)
            continue
        rate = (page_clicks - clicks + PRIOR_RATE * PRIOR_RATE_WEIGHT) / (
            (page_exposure - exposure) / FULL_EXPOSURE + PRIOR_RATE_WEIGHT
        )
        expected = min(rate * exposure / FULL_EXPOSURE, readers)
        lift = (clicks + PRIOR_CLICKS) / (expected + PRIOR_CLICKS)
        is_chance = abs(clicks - expected) < CHANCE_DEVIATIONS * math.sqrt(expected + 1)
        boost = 1.0 if is_chance else _boost(lift)
        sat_high = exposure >= readers * exposure_at(DROP_POSITION)
        verdicts[article_id] = Verdict(
            readers, clicks, round(expected, 1), boost, dropped=sat_high and lift < DROP_LIFT
        )
    return verdicts


def _boost(lift: float) -> float:
    """From 0.5 to 2, in steps, so that pages do not churn on every click."""
    doublings = math.log2(lift)
    beyond = min(max(abs(doublings) - TOLERATED_DOUBLINGS, 0), 1)
    return math.exp2(
        math.copysign(int(beyond * STEPS_PER_DOUBLING) / STEPS_PER_DOUBLING, doublings)
    )
