import numpy as np
import pytest
from scipy import sparse

from sakuin.clicks.readers import affinity, appeal, read_matrix
from sakuin.clicks.space import READER_SPACES
from sakuin.events import Click


def test_only_plain_clicks_count_and_each_once():
    clicks = [
        *(Click("u", "a"), Click("u", "a"), Click("u", "b"), Click("u", "unknown")),
        Click("u", "c", keyword="喘息", position=1),
        Click("u", "c", type="impression"),
        Click("read just one", "c"),
    ]
    assert read_matrix(clicks, ["a", "b", "c"]).toarray().tolist() == [[1, 1, 0]]
    assert read_matrix([], ["a"]).shape == (0, 1)


def test_affinity_comes_from_the_other_articles_of_the_same_readers():
    reads = sparse.csr_array(np.array([[1, 1, 0, 0]] * 3 + [[0, 0, 1, 1]] * 3, np.float32))
    only_first_mentions = sparse.csr_array(np.array([[1], [0], [0], [0]], np.float32))
    assert (affinity(reads, only_first_mentions)[:, 0] > 0).tolist() == [False, True, False, False]


def test_appeal_follows_the_number_of_readers_and_is_neutral_for_the_unread():
    reads = sparse.csr_array((np.arange(8)[:, None] < [1, 2, 8, 0]).astype(np.float32))
    few, some, many, unread = appeal(reads)
    assert few < some < unread == 0 < many
    assert not appeal(sparse.csr_array(np.ones((3, 4), np.float32))).any()


@pytest.mark.parametrize("method", READER_SPACES)
def test_articles_with_the_same_readers_lie_close(method):
    random = np.random.default_rng(0)
    community = np.arange(90) % 3
    reads = (community[:, None] == community[None, :60]) & (random.random((90, 60)) < 0.5)
    reads = sparse.csr_array(np.column_stack([reads, np.zeros(90)]).astype(np.float32))
    vectors = READER_SPACES[method].embed(reads, 4, 0)
    near, same = vectors[:60] @ vectors[:60].T, community[:60, None] == community[None, :60]
    assert near[same].mean() > 0.6 > 0 > near[~same].mean()
    assert not vectors[60].any()
    assert np.array_equal(vectors, READER_SPACES[method].embed(reads, 4, 0))
