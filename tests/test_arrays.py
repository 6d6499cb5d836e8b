import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sakuin.arrays import cosines, largest, quantise
from sakuin.ridge import solve_ridge


@given(st.lists(st.integers(-3, 3), max_size=12), st.integers(0, 14))
def test_largest_agrees_with_a_stable_sort(values, count):
    expected = sorted(sorted(range(len(values)), key=lambda i: -values[i])[:count])
    assert largest(np.array(values, float), count).tolist() == expected


def test_quantised_cosines_are_close_and_the_same_in_any_batch():
    raw = np.random.default_rng(0).normal(size=(70, 128)).astype(np.float32)
    vectors = quantise(raw)
    together = cosines(vectors, vectors)
    alone = np.vstack([cosines(vectors[[row]], vectors) for row in range(len(raw))])
    assert np.array_equal(together, alone)
    unit = raw / np.linalg.norm(raw, axis=1, keepdims=True)
    np.testing.assert_allclose(together, unit @ unit.T, atol=0.02)


def test_a_zero_row_stays_zero():
    assert not quantise(np.zeros((1, 4), np.float32)).any()


def test_ridge_matches_the_closed_form():
    random = np.random.default_rng(0)
    x = random.normal(size=(30, 8)).astype(np.float32)
    right = (x.T @ random.normal(size=(30, 3))).astype(np.float32)
    right[:, 1] = 0
    found = solve_ridge(lambda v: x.T @ (x @ v), right, 2.0, 12)
    np.testing.assert_allclose(found, np.linalg.solve(x.T @ x + 2 * np.eye(8), right), atol=1e-4)
