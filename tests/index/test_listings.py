import sqlite3
import struct
from datetime import timedelta
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.clicks.feedback import feedback_from
from sakuin.errors import ConfigError
from sakuin.events import Click, Edit, Keyword, to_json
from sakuin.index import heads
from sakuin.index.catalog import Catalog
from sakuin.index.database import remember
from sakuin.index.listings import Listings
from sakuin.index.matches import Card, Match
from sakuin.index.page import MAX_PAGE_BYTES
from sakuin.index.settings import ListingSettings
from tests.index.builders import DAY, NOW, card, ids

CATALOG = Catalog.of([Keyword("K"), Keyword("Other")])


def match(article_id, score, key="k", **fields):
    return Match(key, article_id, score, True, card(f"about {article_id}", **fields))


def make(*matches, db=None, **settings):
    db = db or sqlite3.connect(":memory:")
    listings = Listings("model", db, ListingSettings(**settings), CATALOG)
    listings.apply(matches)
    listings.render(NOW)
    return listings


def page(listings, as_of=NOW):
    return ids(listings.page("k", as_of))


def test_orders_by_score_then_id():
    assert page(make(match("b", 0.5), match("c", 0.9), match("a", 0.5))) == ["c", "a", "b"]


def test_one_half_life_is_worth_a_doubling_of_the_score():
    matches = [
        match("old", 0.8, published_at=NOW - 10 * DAY),
        match("above", 0.41, published_at=NOW),
        match("below", 0.39, published_at=NOW),
        match("undated", 1.0),
    ]
    assert page(make(*matches, half_life=10 * DAY)) == ["above", "old", "below", "undated"]
    assert page(make(*matches, half_life=None)) == ["undated", "old", "above", "below"]


def test_a_page_is_refilled_from_any_depth():
    listings = make(*(match(f"{n:03}", 1 - n / 1000) for n in range(200)), top=2)
    for n in range(198):
        listings.apply([Match("k", f"{n:03}")])
        assert ids(listings.render(NOW)["k"]) == [f"{n + 1:03}", f"{n + 2:03}"]


def test_only_changed_pages_are_rendered():
    listings = make(match("a", 0.9), top=1)
    listings.apply([match("a", 0.9), match("b", 0.1), match("c", 0.5, "other")])
    assert list(listings.render(NOW)) == ["other"]
    listings.redraw_all()
    assert len(listings.render(NOW, limit=1)) == 1
    assert len(listings.render(NOW)) == 1
    assert not listings.dirty


def test_pages_stay_right_when_few_heads_fit_in_memory(monkeypatch):
    monkeypatch.setattr(heads, "MAX_ENTRIES", 1)
    listings = make(match("a", 0.5), match("b", 0.4), match("a", 0.5, "other"))
    listings.apply([match("c", 0.9), Match("k", "b")])
    assert ids(listings.render(NOW)["k"]) == ["c", "a"]


def test_the_clock_lifts_an_embargo_and_ends_retention():
    listings = make(match("a", 0.5, published_at=NOW + DAY), retention=5 * DAY)
    assert page(listings) == []
    assert listings.render(NOW + DAY - timedelta(seconds=1)) == {}
    assert ids(listings.render(NOW + DAY)["k"]) == ["a"]
    assert listings.render(NOW + 6 * DAY) == {}
    assert ids(listings.render(NOW + 6 * DAY + timedelta(seconds=1))["k"]) == []


def test_a_pin_leads_until_it_expires():
    listings = make(match("a", 0.9), match("unrelated", 0.0))
    listings.set_catalog(CATALOG.with_edits([Edit("unrelated", "pin", "Ｋ", until=NOW + DAY)]))
    items = listings.render(NOW)["k"].listing().items
    assert [(item.id, item.reason) for item in items] == [("unrelated", "pin"), ("a", "mention")]
    assert ids(listings.render(NOW + DAY)["k"]) == ["a"]


@pytest.mark.parametrize(("pinned_on", "blocked_on"), [("K", None), (None, "K")])
def test_a_block_beats_a_pin(pinned_on, blocked_on):
    listings = make(match("a", 0.9), match("b", 0.1))
    catalog = CATALOG.with_edits([Edit("b", "block", blocked_on), Edit("b", "pin", pinned_on)])
    listings.set_catalog(catalog)
    assert page(listings) == ["a"]
    listings.set_catalog(catalog.with_edits([Edit("b", "clear", blocked_on)]))
    assert page(listings) == ["b", "a"]


def test_a_copy_takes_no_place_until_the_original_goes():
    story = card("One story", "It ran in two places on the same day. Word for word.")
    copies = Match("k", "a", 0.9, True, story), Match("k", "b", 0.8, True, story)
    listings = make(*copies, match("c", 0.1), top=2)
    assert page(listings) == ["a", "c"]
    assert listings.placement("k", "b", NOW).duplicate_of == "a"
    listings.apply([Match("k", "a")])
    assert page(listings) == ["b", "c"]


def test_a_match_may_come_before_its_keyword():
    listings = make(match("a", 0.5, "late"))
    listings.set_catalog(CATALOG.with_keywords([Keyword("Late"), Keyword("k", deleted=True)]))
    rendered = listings.render(NOW)
    assert (ids(rendered["late"]), rendered["k"]) == (["a"], None)


def test_a_pages_json_is_that_of_its_listing():
    odd = '"score":0.0,"reason":"pin" \u2028]}'
    matches = Match("k", odd, 0.0001, False, card(odd, url=odd, published_at=NOW)), match("b", 1.0)
    drawn = make(*matches).page("k", NOW)
    assert (len(drawn.entries), drawn.json) == (2, to_json(drawn.listing()))


def test_a_page_fits_in_a_kafka_record():
    url = "https://example.org/" + "\x01" * 3_000
    listings = make(*(match(f"{n}", 0.5, url=url) for n in range(300)), top=300)
    assert 800_000 < len(listings.page("k", NOW).json) < 1_000_000


def test_feedback_lapses_with_its_window():
    listings = make(match("ignored", 0.9), match("b", 0.5))
    seen = [Click(f"u{n}", "ignored", NOW, "impression", "K", 1) for n in range(300)]
    listings.apply_feedback(feedback_from(seen))
    assert ids(listings.render(NOW)["k"]) == ["b"]
    assert listings.placement("k", "ignored", NOW).status == "ignored"
    assert listings.render(NOW + 30 * DAY) == {}
    assert ids(listings.render(NOW + 31 * DAY)["k"]) == ["ignored", "b"]


def test_nothing_is_committed_for_the_caller():
    db = sqlite3.connect(":memory:")
    make(db=db)
    db.commit()
    make(match("a", 0.5), db=db)
    db.rollback()
    assert page(make(db=db)) == []


def test_state_of_a_later_format_is_refused():
    db = sqlite3.connect(":memory:")
    make(db=db)
    remember(db, "format", 3)
    with pytest.raises(ConfigError, match="format 3"):
        make(db=db)


@pytest.mark.parametrize(
    "bad", [{"top": 0}, {"min_score": 1.5}, {"min_score": float("nan")}, {"half_life": 0 * DAY}]
)
def test_settings_out_of_range_are_refused(bad):
    with pytest.raises(ConfigError):
        ListingSettings(**bad)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    arrivals=st.lists(
        st.tuples(
            st.sampled_from("abcdefghijkl"),
            st.sampled_from([0.0, 0.2, 0.4, 0.6, 0.8]),
            st.integers(0, 7),
            st.none() | st.integers(-6, 3),
            st.booleans(),
        ),
        min_size=5,
        max_size=20,
    ),
    top=st.sampled_from([1, 3, 100]),
    room=st.sampled_from([700, MAX_PAGE_BYTES]),
)
def test_a_page_kept_up_match_by_match_equals_one_drawn_afresh(arrivals, top, room):
    catalog = CATALOG.with_edits([Edit("a", "pin", "K"), Edit("b", "block", "K")])
    options = ListingSettings(top=top, retention=5 * DAY)
    db, now = sqlite3.connect(":memory:"), NOW
    listings = Listings("model", db, options, catalog)
    with patch("sakuin.index.page.MAX_PAGE_BYTES", room):
        for article_id, score, story, day, draw in arrivals:
            date = None if day is None else NOW + day * DAY
            shown = Card(article_id, None, None, date, struct.pack("4I", 100, 0, story, story + 50))
            listings.apply([Match("k", article_id, score, True, shown)])
            if draw:
                now += DAY / 4
                afresh = Listings("model", db, options, catalog)
                assert listings.page("k", now).json == afresh.page("k", now).json
