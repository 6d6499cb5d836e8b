import numpy as np
from scipy import sparse

from sakuin.ranking.targets import Clues, prominence


def labels(times, lengths, reads):
    column = sparse.csr_array(np.array(times, np.float32)[:, None])
    reads = sparse.csr_array(np.array(reads, np.float32).reshape(-1, len(times)))
    clues = Clues(column, column * 0, np.array(lengths, np.float32), reads)
    return clues.labels(np.arange(len(times)), np.zeros(len(times), int))


def test_a_mention_counts_for_more_in_a_short_text_and_when_repeated():
    short, long, repeated, none = prominence(np.array([1, 1, 4, 0]), np.array([10, 200, 200, 10]))
    assert short > long > none
    assert repeated > long


def test_readers_of_a_keyword_lift_an_article_that_never_names_it():
    reads = [[1, 1, 1, 0, 0]] * 5 + [[0, 0, 0, 1, 1]] * 5
    _, _, shared, other, _ = labels([3, 3, 0, 0, 0], [20] * 5, reads)
    assert shared > other == 0


def test_without_readers_the_label_is_the_mentions_strength():
    assert np.allclose(labels([0, 1, 3, 9], [20] * 4, []), [0, 1 / 3, 1, 1])
