import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.tagging.mmr import marginal_relevance


def plain_mmr(relevance, similarity, weight):
    chosen = {}
    while len(chosen) < len(relevance):
        marginal = {
            i: weight * relevance[i]
            - (1 - weight) * max((similarity[i, j] for j in chosen), default=0)
            for i in range(len(relevance))
            if i not in chosen
        }
        best = max(marginal, key=marginal.get)
        chosen[best] = marginal[best]
    return [chosen[i] + 1 - weight for i in range(len(relevance))]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 6), min_size=1, max_size=4), st.floats(0.1, 1), st.integers(0, 99))
def test_a_padded_batch_follows_the_formula(sizes, weight, seed):
    rng = np.random.default_rng(seed)
    relevance = rng.random((len(sizes), 6))
    vectors = rng.random((len(sizes), 6, 3))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    similarity = vectors @ vectors.transpose(0, 2, 1)
    relevance[np.arange(6) >= np.array(sizes)[:, None]] = -np.inf
    scores = marginal_relevance(relevance, similarity, weight)
    for row, size in enumerate(sizes):
        expected = plain_mmr(relevance[row, :size], similarity[row], weight)
        assert scores[row, :size].tolist() == pytest.approx(expected)


def test_a_near_repeat_falls_behind_something_new():
    similarity = np.array([[[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]]])
    scores = marginal_relevance(np.array([[0.9, 0.8, 0.6]]), similarity, 0.7)
    assert np.argsort(-scores[0]).tolist() == [0, 2, 1]
