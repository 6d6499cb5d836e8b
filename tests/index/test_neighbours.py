import numpy as np
import pytest

from sakuin.index.neighbours import EF_SEARCH, Neighbours

VECTORS = np.random.default_rng(0).integers(-100, 100, (2_500, 16)).astype(np.int8)


def filled(count):
    index = Neighbours(16)
    index.add([(n, VECTORS[n].tobytes()) for n in range(1, count + 1)])
    return index


def near(index, number, limit):
    return [n for _, n in index.nearest(VECTORS[number].astype(np.float32), limit)]


def test_an_empty_index_has_no_neighbours():
    assert near(Neighbours(16), 1, 10) == []


def test_asking_for_more_than_are_live_gives_the_live():
    index = filled(5)
    index.remove([1, 2, 2, 99])
    assert sorted(near(index, 3, 100)) == [3, 4, 5]


def test_it_grows_past_its_first_capacity():
    assert near(filled(2_000), 1_999, 1) == [1_999]


def test_a_replaced_article_leaves_no_copy_behind():
    index = filled(1_024)
    for number in range(1_025, 2_400):
        index.remove([number - 1_024])
        index.add([(number, VECTORS[number].tobytes())])
    assert len(index) == 1_024
    assert all(n > 1_375 for n in near(index, 5, 200))
    assert np.mean([near(index, n, 1) == [n] for n in range(1_400, 2_400)]) > 0.95


def test_an_article_with_no_known_word_is_nobodys_neighbour_and_has_none():
    index = filled(3)
    index.add([(4, b""), (5, None)])
    assert sorted(near(index, 1, 10)) == [1, 2, 3]
    assert index.nearest(np.zeros(16, np.float32), 10) == []
    assert index.last == 5


def test_many_equal_vectors_do_not_fail_a_query():
    index = Neighbours(16)
    index.add([(n, VECTORS[0].tobytes()) for n in range(1, 600)])
    assert near(index, 0, 599)


def test_building_twice_gives_the_same_neighbours():
    assert near(filled(800), 7, 50) == near(filled(800), 7, 50)


def test_a_saved_index_drops_what_was_deleted_since(tmp_path):
    folder = tmp_path / "not" / "yet" / "there"
    saved = filled(50)
    saved.remove([1])
    saved.save(folder, "n")
    index = Neighbours(16)
    assert index.load(folder, "n", live=range(3, 60), last=59)
    assert sorted(near(index, 2, 100)) == list(range(3, 51))
    assert (index.last, len(index), index._index.ef) == (50, 48, EF_SEARCH)


@pytest.mark.parametrize("fault", ["damaged", "ahead of the store", "of another database"])
def test_an_unusable_file_is_not_loaded(tmp_path, fault):
    filled(50).save(tmp_path, "other" if fault == "of another database" else "n")
    if fault == "damaged":
        (path,) = tmp_path.iterdir()
        path.write_bytes(path.read_bytes()[:500])
    index = Neighbours(16)
    assert not index.load(tmp_path, "n", range(1, 41), 40 if fault == "ahead of the store" else 50)
    assert index.last == 0
