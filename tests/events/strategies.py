"""Hypothesis strategies for records, and for whatever JSON a user might send in their place."""

from datetime import UTC, datetime

from hypothesis import strategies as st

from sakuin.events import Article, Click, Edit, Keyword
from sakuin.events.columns import USUAL_NAMES

# Letters, and every character that means something to a CSV, JSON or line reader.
_AWKWARD = "ab肺がんソ表é😀 ,;|\t\n\"'\\{}[]#\u2028\x85"

names = st.text("abcxyz019肺がんソ表", min_size=1, max_size=8)
texts = st.text(_AWKWARD, max_size=30).map(lambda text: f"<{text}>")
times = st.none() | st.datetimes(
    datetime(1900, 1, 1),  # noqa: DTZ001
    datetime(2200, 1, 1),  # noqa: DTZ001
    timezones=st.just(UTC),
)
labels = st.none() | names

articles = st.builds(Article, names, texts, texts, labels, labels, times, times, st.booleans())
clicks = st.builds(
    Click,
    names,
    names,
    times,
    st.sampled_from(["click", "impression"]),
    labels,
    st.none() | st.integers(1, 1000),
)
synonyms = st.lists(texts, unique=True, max_size=3).map(tuple)
keywords = st.builds(Keyword, names, labels, synonyms, st.booleans(), labels, times)
actions = st.sampled_from(["pin", "block", "clear"])
edits = st.builds(Edit, names, actions, labels, times, labels, times)
records = articles | clicks | keywords | edits

_plausible = st.sampled_from(
    [" NULL ", "-", "pin", "2024-01-05", "0001-01-01T00:00+09:00", '["\\ud800"]', "\ud800", " \0"]
)
_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | _plausible
_values = st.recursive(
    _scalars, lambda inner: st.lists(inner) | st.dictionaries(names, inner), max_leaves=4
)
_fields = st.sampled_from(sorted({field for known in USUAL_NAMES.values() for field in known}))
_needed = {"id": "1", "user_id": "u", "item_id": "1", "keyword": "k", "action": "pin"}
any_rows = st.dictionaries(_fields, _values, max_size=3).map(lambda row: _needed | row)
