import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from sakuin.evaluation.measures import compare_related
from sakuin.evaluation.pages import page_quality
from sakuin.evaluation.plots import axis_top
from sakuin.evaluation.statistics import DEPTH, mean, ndcg, ratio
from sakuin.evaluation.wording import verdict

NAN, OFF = np.nan, -np.inf


@given(st.integers(0, 1000), st.integers(2, 60))
def test_ndcg_agrees_with_scikit_learn(seed, articles):
    random = np.random.default_rng(seed)
    scores, gains = random.random((4, articles)), random.integers(0, 3, (4, articles)).astype(float)
    gains[:, 0] = 1
    assert ndcg(scores, gains).mean() == pytest.approx(ndcg_score(gains, scores, k=DEPTH))


def test_an_unlisted_article_earns_nothing_and_an_unjudged_one_costs_nothing():
    scores = np.array([[OFF, OFF, OFF], [3, 2, 1], [3, 2, 1]])
    gains = np.array([[1, 0, 0], [NAN, 1, 0], [0, 1, 0]])
    assert ndcg(scores, gains) == pytest.approx([0, 1, 1 / np.log2(3)])


def test_intervals_hold_the_true_mean_about_as_often_as_they_claim():
    samples = np.random.default_rng(0).beta(2, 6, (300, 40))
    held = [estimate.low <= 0.25 <= estimate.high for estimate in map(mean, samples)]
    assert 0.9 < np.mean(held) < 0.98


def test_a_ratio_that_rests_on_a_few_queries_is_withheld():
    assert ratio(np.ones(50), np.arange(50) < 9) is None
    assert ratio(np.ones(50), np.full(50, 4.0)).value == 0.25


def ranked_at(places):
    """Scores that put article 0, the only right one, at these places."""
    scores = np.tile(-np.arange(30.0), (len(places), 1))
    scores[:, 0] = 0.5 - np.array(places)
    return scores


@pytest.mark.parametrize(
    ("shift", "rival", "found", "words"),
    [
        (1, "bm25", "ahead", "ahead of BM25"),
        (-1, "bm25", "behind", "behind BM25"),
        (0, "bm25", "level", "too close"),
        (0, "chance", "level", "No method is clearly better"),
    ],
)
def test_a_steady_small_lead_shows_though_the_intervals_overlap(shift, rival, found, words):
    places, gains = np.arange(2, 18), np.tile(np.eye(30)[0], (16, 1))
    scores = {"sakuin": ranked_at(places), "scdv": ranked_at(places + 9)}
    measure = compare_related(gains, scores | {rival: ranked_at(places + shift)})
    ours, theirs = measure.result("sakuin").ndcg, measure.result(rival).ndcg
    assert max(ours.low, theirs.low) < min(ours.high, theirs.high)
    assert (measure.rival, measure.verdict) == (rival, found)
    assert words in verdict(measure)


def test_precision_and_length_follow_the_minimum_score_and_the_top():
    scores = np.tile([0.9, 0.8, 0.5, 0.2, 0.1, OFF], (10, 1))
    gains = np.tile([1, NAN, 0, 1, 1, 1], (10, 1))

    def figures(min_score, top):
        page = page_quality(scores, gains, min_score, top)
        return page.precision and page.precision.value, page.recall.value, page.length.value

    assert figures(0.2, 100) == (0.6667, 0.5, 4)
    assert figures(0.2, 2) == (1, 0.25, 2)
    assert figures(0.95, 100) == (None, 0, 0)


@given(st.floats(0, 10_000))
def test_an_axis_holds_its_largest_value(value):
    assert value <= axis_top(value) <= max(2 * value, 0.01)
