import random
import sqlite3

import pytest

from sakuin.clicks.feedback import day_of, feedback_from, judge
from sakuin.events import Click
from sakuin.index.feedback_store import FeedbackStore
from tests.index.builders import DAY, NOW


def visits(article_id, position, readers, clicks):
    return [
        Click(f"u{n}", article_id, NOW, "click" if n < clicks else "impression", "k", position)
        for n in range(readers)
    ]


def verdicts(*batches):
    store = FeedbackStore(sqlite3.connect(":memory:"))
    for batch in batches:
        store.merge(feedback_from(batch))
    return judge(store.tallies("k", day_of(NOW - 30 * DAY), day_of(NOW)))


@pytest.mark.parametrize("decay", [0.5, 0.75, 1])
def test_position_alone_moves_little_and_drops_nothing(decay):
    page = [visits(f"{p}", p, 1_000, round(200 * p**-decay)) for p in range(1, 21)]
    assert all(0.8 < v.boost < 1.25 and not v.dropped for v in verdicts(*page).values())


def test_the_same_clicks_count_for_more_further_down():
    page = verdicts(visits("high", 1, 500, 30), visits("low", 9, 500, 30), visits("x", 2, 500, 40))
    assert page["high"].boost < 1 < page["low"].boost


def test_a_boost_is_bounded():
    page = verdicts(visits("loved", 9, 5_000, 5_000), visits("shunned", 1, 5_000, 0))
    assert (page["loved"].boost, page["shunned"].boost) == (2, 0.5)


def test_only_an_article_that_sat_high_is_dropped():
    page = verdicts(
        visits("high", 2, 3_000, 0), visits("low", 30, 3_000, 0), visits("good", 1, 3_000, 600)
    )
    assert [name for name, verdict in page.items() if verdict.dropped] == ["high"]


def test_a_few_impressions_are_outweighed_by_the_prior():
    assert verdicts(visits("a", 1, 8, 0))["a"].boost == 1


def test_repeats_and_one_bot_move_nothing():
    readers = visits("a", 1, 200, 20) + visits("b", 2, 200, 12)
    assert verdicts(readers, readers[::-1], readers) == verdicts(readers)
    bot = [Click("bot", i, NOW - n % 30 * DAY, "click", "k", 5) for n in range(999) for i in "bc"]
    assert {verdict.boost for verdict in verdicts(readers, bot).values()} == {1}


def test_order_and_batching_do_not_matter():
    rng = random.Random(0)
    clicks = [
        Click(
            f"u{rng.randrange(40)}",
            rng.choice("ab"),
            rng.choice([None, *(NOW - days * DAY for days in (0, 0, 1, 30, 31))]),
            rng.choice(["click", "impression", "impression"]),
            "k",
            rng.choice([None, 1, 7]),
        )
        for _ in range(200)
    ]
    assert verdicts(*([click] for click in reversed(clicks))) == verdicts(clicks)


def test_clicks_made_elsewhere_are_no_feedback_and_readers_are_not_named():
    (state,) = feedback_from([Click("alice", "a"), Click("alice", "a", keyword="Ｋ")])
    assert state.key == "k"
    assert "alice" not in repr(state)
