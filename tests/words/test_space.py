import numpy as np
import pytest

from sakuin.arrays import unit_rows
from sakuin.errors import DataError
from sakuin.text import Analyzer, Boilerplate
from sakuin.text.vocabulary import Vocabulary
from sakuin.words import WordSpace, list_clusters

VECTORS = {
    "japan": [1, 0, 0],
    "tokyo": [1, 0, 1],
    "spain": [0, 1, 0],
    "madrid": [0, 1, 1],
    "paella": [0, 1, -0.2],
}


@pytest.fixture
def space():
    analyzer = Analyzer(Vocabulary([*VECTORS], [*VECTORS], {}), Boilerplate())
    return WordSpace(analyzer, unit_rows(np.array([*VECTORS.values()], np.float32)))


def test_neighbours_come_best_first_without_the_word_itself(space):
    found = space.nearest(["ＳＰＡＩＮ"], limit=99)
    assert [each.word for each in found] == ["paella", "madrid", "japan", "tokyo"]
    assert found[1].similarity == 0.7071


def test_an_analogy_is_not_just_the_nearest_word(space):
    assert space.analogy("Japan", "Tokyo", "Spain")[0].word == "madrid"


@pytest.mark.parametrize("phrase", ["", "the", "xyzzy", "xyzzy tokyo"])
def test_an_unknown_word_is_refused(space, phrase):
    with pytest.raises(DataError, match="no vector"):
        space.nearest([phrase])


def test_a_misspelling_gets_a_hint(space):
    with pytest.raises(DataError, match="Did you mean 'madrid'"):
        space.nearest(["Madird"])


def test_clusters_share_out_the_vocabulary_and_the_dimensions(model):
    clusters = list_clusters(model, limit=10_000)
    assert sorted(word for c in clusters for word in c.words) == sorted(model.analyzer.labels)
    dimensions = [cluster.dimensions for cluster in clusters]
    assert dimensions == sorted(dimensions, reverse=True)
    assert sum(dimensions) == len(model.scdv.kept)
