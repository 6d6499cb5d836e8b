import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sakuin.embedding.fragments import learn_fragments

TITLES = ["Neural networks", "Social networks", "Protein phosphorylation", "肺がんの治療"]
FRAGMENTS = learn_fragments(TITLES * 2)


def nearest(title):
    similarities = (FRAGMENTS.transform([title]) @ FRAGMENTS.transform(TITLES).T).toarray()[0]
    return TITLES[similarities.argmax()] if similarities.any() else None


def test_an_unseen_word_is_tied_to_its_kin():
    assert nearest("Phosphoproteomics") == "Protein phosphorylation"
    assert nearest("小細胞肺がん") == "肺がんの治療"
    assert nearest("Quarks") is None


def test_a_fragment_that_one_title_alone_has_is_not_kept():
    assert not learn_fragments(TITLES).transform(["Protein phosphorylation"]).nnz


def test_case_and_punctuation_make_no_difference():
    plain, other = FRAGMENTS.transform(["social networks", "【SOCIAL-Networks】"]).toarray()
    assert plain.any()
    assert np.array_equal(plain, other)


@given(st.lists(st.text() | st.sampled_from([*TITLES, "networks\0neural", "net", "works"])))
def test_a_titles_row_does_not_depend_on_its_neighbours(titles):
    together = FRAGMENTS.transform(titles).toarray()
    assert len(together) == len(titles)
    for title, row in zip(titles, together, strict=True):
        assert np.array_equal(FRAGMENTS.transform([title]).toarray()[0], row)
