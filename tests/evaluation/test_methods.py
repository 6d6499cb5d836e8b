import math
import re

import numpy as np
import pytest
from scipy.sparse import csr_array

import sakuin
from sakuin import Article
from sakuin.evaluation import methods, talk
from sakuin.evaluation.collection import read_collection
from sakuin.evaluation.recall import neighbour_recall
from sakuin.index.neighbours import Neighbours


def test_bm25_is_lucenes_formula():
    weights = methods._bm25(csr_array([[2.0, 1], [0, 1]]), np.array([3, 1])).toarray()
    idf, damping = math.log(1 + 1.5 / 1.5), 1.2 * (0.25 + 0.75 * 3 / 2)
    assert weights[0, 0] == pytest.approx(idf * 2 / (2 + damping))
    assert weights[1, 1] > weights[0, 1]


def test_search_needs_the_keyword_and_feedback_does_not(model, sample):
    training, names = read_collection(model, sample.articles), methods.keyword_terms(model)
    keyword = np.array([[one.keyword for one in model.keywords].index("喘息")])
    about = next(one for one in sample.articles if "喘息" in one.title and len(one.body) > 150)
    bodies = ["喘息の話", re.sub("喘息|気管支", "、", about.body), "zzzz"]
    texts = read_collection(model, [Article("a", "", body) for body in bodies])

    def listed(method):
        return np.isfinite(method.listings(texts, keyword)[0]).tolist()

    assert listed(methods.Bm25(names)) == [True, False, False]
    assert listed(methods.TfIdf(names, model.scdv.idf, training)) == [True, True, False]


def test_sakuin_is_scored_on_what_the_indexer_lists(model, sample):
    articles = sample.articles[:60]
    scores = methods.Sakuin(model).listings(read_collection(model, articles), np.array([0]))[0]
    with sakuin.Indexer(model, min_score=0, half_life=None) as indexer:
        indexer.add(articles)
        page = indexer.listing(model.keywords[0].keyword).items
    measured = {one.id: s for one, s in zip(articles, scores, strict=True) if s > -np.inf}
    assert page
    assert {item.id: item.score for item in page} == measured


def test_the_talks_labels_are_balanced_and_follow_keywords_and_readers():
    random, group = np.random.default_rng(0), np.arange(60) % 3
    named = csr_array(group[:, None] == np.arange(3))
    reads = csr_array((np.arange(300)[:, None] % 3 == group) * np.float32(1))
    for alike, unlike in (
        talk.sharing_keywords(named, random),
        talk.naming_keywords(named, random),
        talk.sharing_readers(reads, random, 0),
    ):
        assert len(alike) == len(unlike) > 100
        assert (alike[:, 0] % 3 == alike[:, 1] % 3).all()
        assert (unlike[:, 0] % 3 != unlike[:, 1] % 3).all()


def test_recall_falls_with_what_the_index_misses(monkeypatch):
    vectors = np.random.default_rng(0).integers(-20, 20, (300, 16)).astype(np.float32)
    arguments = vectors[:250], vectors[250:], np.zeros((30, 16), np.float32), 0
    recall = neighbour_recall(*arguments)
    assert recall.of_articles.value > 0.99
    assert recall.of_keywords is None

    nearest = Neighbours.nearest
    monkeypatch.setattr(Neighbours, "nearest", lambda self, v, n: nearest(self, v, 2 * n)[::2])
    assert neighbour_recall(*arguments).of_articles.value == pytest.approx(0.5, abs=0.02)
