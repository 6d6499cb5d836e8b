from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sakuin import Article, Click, DataError
from sakuin.evaluation.split import LEAST_HELD_OUT, split


def day(n):
    return None if n is None else datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=n)


def dated(days):
    return [Article(f"a{row}", "title", published_at=day(n)) for row, n in enumerate(days)]


def cut(articles, clicks=(), share=0.2, most=20_000, seed=0):
    return split(articles, clicks, share, most, seed)


def ids(records):
    return {getattr(each, "id", None) or each.item_id for each in records}


def test_the_newest_are_held_out_whatever_the_order_of_the_file():
    parts = cut(dated(range(200)))
    assert ids(parts.held_out) == {f"a{n}" for n in range(160, 200)}
    assert parts.boundary == day(160)
    assert parts == cut(reversed(dated(range(200))))


def test_with_no_dates_the_seed_decides():
    one, again, other = (cut(dated([None] * 200), seed=seed) for seed in (1, 1, 2))
    assert (one.boundary, len(one.held_out), one.notes) == (None, 40, [])
    assert ids(one.held_out) == ids(again.held_out) != ids(other.held_out)


@pytest.mark.parametrize(
    ("days", "cause"),
    [([5] * 200, "share one date"), ([*range(60), *[None] * 140], "140 articles have no date")],
)
def test_dates_that_cannot_order_the_articles_give_way_to_chance(days, cause):
    parts = cut(dated(days))
    assert (parts.boundary, len(parts.held_out)) == (None, 40)
    assert cause in parts.notes[0]


@given(
    st.lists(
        st.tuples(st.none() | st.integers(0, 20), st.integers(30, 90)), min_size=5, max_size=9
    ),
    st.floats(0.01, 0.5),
)
def test_no_article_is_lost_and_none_in_training_is_from_the_future(runs, share):
    articles = dated([n for n, times in runs for _ in range(times)])
    parts = cut(articles, share=share)
    assert sorted(parts.training + parts.held_out, key=articles.index) == articles
    assert len(parts.held_out) >= LEAST_HELD_OUT
    assert len(parts.training) >= 50
    if parts.boundary:
        assert min(one.published_at for one in parts.held_out) == parts.boundary
        assert all((one.published_at or day(-1)) < parts.boundary for one in parts.training)


def test_training_sees_no_click_on_a_held_out_article_or_from_after_the_split():
    early, undated = Click("u", "a1", day(2)), Click("u", "a2")
    clicks = [early, undated, Click("u", "a3", day(170)), Click("u", "a199"), Click("u", "gone")]
    parts = cut(dated(range(200)), clicks)
    assert parts.training_clicks == [early, undated]
    assert parts.clicks == clicks[:4]


def test_a_click_log_that_starts_after_the_split_is_still_learned_from():
    parts = cut(dated(range(200)), [Click("u", f"a{n}", day(199)) for n in (1, 2, 198)])
    assert ids(parts.training_clicks) == {"a1", "a2"}
    assert "after the split" in parts.notes[0]


def test_only_the_current_version_of_an_article_counts():
    changes = [Article("a0", "moved", published_at=day(500)), Article("a199", deleted=True)]
    parts = cut(dated(range(200)) + changes)
    assert "a0" in ids(parts.held_out) - ids(parts.training)
    assert "a199" not in ids(parts.held_out + parts.training)


def test_a_large_part_is_sampled_and_says_so():
    parts = cut(dated(range(200)), most=100)
    assert len(parts.training) == 100
    assert parts.notes == ["Of 160 training articles, a random 100 were used."]


def test_too_few_articles_are_told_how_many_are_needed():
    with pytest.raises(DataError, match="at least 150 articles, and got 149"):
        cut(dated(range(149)))
