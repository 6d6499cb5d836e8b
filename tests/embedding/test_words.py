import pickle
from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec

from sakuin.arrays import unit_rows
from sakuin.embedding.pretrained import Pretrained
from sakuin.embedding.words import WordsConfig, train_word_vectors
from sakuin.errors import ConfigError, DataError

VOCABULARY = [f"{topic}{number}" for topic in ("lung", "bone") for number in range(20)]
SMALL = WordsConfig(dimensions=16, epochs=5, subsample=0)


def train(config, vocabulary=VOCABULARY):
    """On 200 texts, each of which draws on one half of the vocabulary."""
    texts = np.random.default_rng(0).integers(20, size=(200, 20)) + np.arange(200)[:, None] % 2 * 20
    offsets = np.arange(0, texts.size + 1, 20)
    return train_word_vectors(texts.ravel().astype(np.int32), offsets, vocabulary, config, seed=0)


def keyed(**vectors):
    result = KeyedVectors(len(next(iter(vectors.values()))))
    result.add_vectors(list(vectors), list(vectors.values()))
    return result


@pytest.mark.parametrize(
    "change", [{}, {"objective": "hierarchical"}, {"subwords": True}, {"subsample": 0.01}], ids=str
)
def test_each_method_is_repeatable_and_finds_the_topics(change):
    vectors = train(replace(SMALL, **change))
    assert np.array_equal(vectors, train(replace(SMALL, **change)))
    assert np.array_equal(vectors, train(SMALL)) == (not change)
    cosines = unit_rows(vectors) @ unit_rows(vectors).T
    assert cosines[:20, :20].min() > cosines[:20, 20:].max()


def test_subwords_place_a_word_that_no_text_uses():
    vectors = unit_rows(train(replace(SMALL, subwords=True), [*VOCABULARY, "lungs"]))
    assert (vectors[:20] @ vectors[-1]).min() > (vectors[20:40] @ vectors[-1]).max()


def test_the_end_of_a_long_text_is_read():
    tokens = np.r_[np.zeros(10_000), np.tile([1, 2], 500)].astype(np.int32)
    config = replace(SMALL, epochs=1)
    vectors = train_word_vectors(
        tokens, np.array([0, 11_000]), ["a", "b", "c", "unused"], config, 0
    )
    assert np.linalg.norm(vectors[1]) > 3 * np.linalg.norm(vectors[3])


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin", "v.bin.gz", "v.kv"])
def test_training_starts_from_a_users_vectors(tmp_path, name):
    given = np.random.default_rng(1).normal(size=(2, 24))
    path, vectors = tmp_path / name, keyed(lung3=given[0], unused=given[1])
    if name == "v.kv":
        vectors.save(str(path))
    else:
        vectors.save_word2vec_format(str(path), binary=".bin" in name)
    pretrained = Pretrained(path, "gensim" if name == "v.kv" else "word2vec")
    trained = train(replace(SMALL, pretrained=pretrained), [*VOCABULARY, "unused"])
    assert trained.shape == (41, 24)
    adjusted, untouched = np.vecdot(unit_rows(trained[[3, 40]]), unit_rows(given))
    assert 0.8 < adjusted < 0.9999 < untouched


def test_a_whole_gensim_model_will_do(tmp_path):
    saved = Word2Vec([["喘息", "吸入"]], vector_size=4, min_count=1)
    saved.save(str(tmp_path / "model"))
    found = Pretrained(tmp_path / "model", "gensim").look_up(["吸入", "他"])
    assert np.array_equal(found, [saved.wv["吸入"], np.zeros(4)])


def test_terms_are_found_as_they_are_written(tmp_path):
    vectors = keyed(therapy=[1], Tokyo=[2], 肺癌=[3], 肺がん=[9], new_york=[4])
    vectors.save_word2vec_format(str(tmp_path / "v.txt"))
    found = Pretrained(tmp_path / "v.txt").look_up(
        ["therapi", "tokyo", "肺癌", "new york"], ["therapy", "tokyo", "肺がん", "new york"]
    )
    assert found.ravel().tolist() == [1, 2, 3, 4]


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["v.kv", "v.model", "v.bin"])
def test_a_pickle_is_never_loaded_unasked(tmp_path, name):
    (tmp_path / name).write_bytes(pickle.dumps(LeavesAMark(tmp_path / "mark")))
    with pytest.raises(DataError, match="--gensim-vectors"):
        Pretrained(tmp_path / name).look_up(["a"])
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize(
    ("content", "format", "message"),
    [
        (None, "word2vec", "is not a file"),
        ("", "word2vec", "cannot be read"),
        ("2 2\na 1 2\n", "word2vec", "cannot be read"),
        ("1 2\na 1 nan\n", "word2vec", "not numbers"),
        ("1 2\nz 1 2\n", "word2vec", "no word of these articles"),
        ("1 2\na 1 2\n", "gensim", "use --vectors"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, format, message):
    if content is not None:
        (tmp_path / "v").write_text(content)
    with pytest.raises(DataError, match=message):
        Pretrained(tmp_path / "v", format).look_up(["a"])


@pytest.mark.parametrize(
    "change",
    [{"epochs": 0}, {"subsample": 2}, {"objective": "x"}, {"subwords": True, "pretrained": "v"}],
)
def test_a_config_that_cannot_work_is_refused(change):
    with pytest.raises(ConfigError):
        WordsConfig(**change)
