from datetime import UTC, datetime
from functools import reduce
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.events import Article
from sakuin.index.versions import Versioned, in_order, winners


def version(title, day=None):
    updated_at = day and datetime(2024, 1, day, tzinfo=UTC)
    return Article("a", title or "", updated_at=updated_at, deleted=title is None)


DELETE = version(None)


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ([version("new", 2), version("old", 1)], "new"),
        ([version("first", 1), version("second", 1)], "second"),
        ([version("first"), version("second")], "second"),
        ([version("draft"), version("edit", 1)], "edit"),
        ([version("draft"), version("edit", 1), version("draft")], "edit"),
        ([version("dated", 1), DELETE], None),
        ([version("dated", 1), DELETE, version("dated", 1)], None),
        ([version("dated", 2), DELETE, version("older", 1)], None),
        ([version("dated", 1), DELETE, version("republished", 2)], "republished"),
        ([version("first"), DELETE, version("again")], "again"),
        ([DELETE, version("dated", 1)], "dated"),
        ([version(None, 2), version("stale", 1)], None),
        ([version("newer", 3), version(None, 2)], "newer"),
    ],
)
def test_the_same_record_wins_in_any_order(history, expected):
    for records in permutations(in_order(history)):
        article = winners(records)["a"].article
        assert (None if article.deleted else article.title) == expected


histories = st.lists(
    st.builds(version, st.sampled_from([None, "x", "y"]), st.sampled_from([None, 1, 2])),
    min_size=2,
    max_size=7,
)


@settings(derandomize=True, max_examples=300)
@given(histories, st.randoms(use_true_random=False))
def test_repeats_and_compacted_winners_change_nothing(history, random):
    records = list(in_order(history))
    expected = reduce(Versioned.merge, records)
    random.shuffle(records)
    cut = random.randrange(1, len(records))
    compacted = reduce(Versioned.merge, records[:cut])
    stored = Versioned.from_stamp(compacted.article, compacted.stamp)
    assert reduce(Versioned.merge, [*records[cut:], stored, random.choice(records)]) == expected
