import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from sakuin.ranking.negatives import boltzmann_sample
from sakuin.ranking.signals import MEANS, tversky

sets = st.sets(st.integers(0, 7))


def similarity(a, b):
    a, b = (sparse.csr_array(np.isin(np.arange(8), [*s])[None].astype("f")) for s in (a, b))
    return tversky(a, b, np.array([0]), np.array([0]))[0]


@given(sets, sets)
def test_tversky_follows_its_formula(a, b):
    expected = len(a & b) / (len(a & b) + 0.8 * len(a - b) + 0.2 * len(b - a) or 1)
    assert similarity(a, b) == pytest.approx(expected, abs=1e-4)


def test_an_overview_suits_a_narrow_article_better_than_the_reverse():
    assert similarity({1}, {1, 2, 3}) > similarity({1, 2, 3}, {1})


def test_the_means_of_a_one_sided_match():
    x, y = np.float32([0.8]), np.float32([0.2])
    joined = {name: mean(x, y)[0] for name, mean in MEANS.items()}
    expected = {"arithmetic": 0.5, "geometric": 0.4, "harmonic": 0.32, "cross_ratio": 0.5}
    assert joined == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("temperature", [0.3, 2, np.inf])
def test_negatives_are_drawn_from_the_boltzmann_distribution(temperature):
    scores, prior = np.float32([0, 0.5, 1]), np.float32([3, 1, 1])
    random = np.random.default_rng(0)
    drawn = [boltzmann_sample(scores, prior, temperature, 1, random)[0] for _ in range(3000)]
    weights = prior * np.exp(scores / temperature)
    np.testing.assert_allclose(np.bincount(drawn) / 3000, weights / weights.sum(), atol=0.03)
