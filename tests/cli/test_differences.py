from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.events import Item, Listing
from sakuin_stream.cli.differences import Place, compare, pages


def listings(depth=None, **ids):
    def items(letters):
        return tuple(Item(each, 0.5, "mention", each.upper(), None, None, None) for each in letters)

    return pages((Listing(keyword=k, model="m", items=items(v)) for k, v in ids.items()), depth)


def test_each_kind_of_change_is_told_apart():
    old = listings(asthma="abc", cancer="ab", flu="a", gout="a")
    new = listings(ASTHMA="adb", cancer="ba", flu="a", hiv="")
    found = {each.keyword: each for each in compare(old, new)}
    assert {keyword: each.change for keyword, each in found.items()} == {
        "ASTHMA": "changed",
        "cancer": "reordered",
        "flu": "same",
        "gout": "removed",
        "hiv": "added",
    }
    assert found["ASTHMA"].entered == (Place("d", "D", None, 2),)
    assert found["ASTHMA"].left == (Place("c", "C", 3, None),)
    assert found["ASTHMA"].moved == (Place("b", "B", 2, 3),)


def test_depth_hides_changes_further_down():
    [difference] = compare(listings(2, flu="abc"), listings(2, flu="abd"))
    assert difference.change == "same"


page = st.lists(st.sampled_from("abcdefg"), unique=True)


@settings(derandomize=True)
@given(page, page)
def test_a_difference_turns_the_old_page_into_the_new(old, new):
    [difference] = compare(listings(flu=old), listings(flu=new))
    ranks = {each: rank for rank, each in enumerate(old, 1)}
    ranks |= {p.id: p.new for p in difference.entered + difference.left + difference.moved}
    assert sorted(filter(ranks.get, ranks), key=ranks.get) == new
    assert difference.kept == len(set(old) & set(new))
