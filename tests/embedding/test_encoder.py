import sys

import numpy as np
import pytest

from sakuin.embedding.encoder import MAX_TOKENS, SentenceEncoder
from sakuin.errors import ConfigError
from tests.embedding.tiny_encoder import write_encoder


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path, {"lung": [3, 0], "cancer": [0, 4]})


def test_token_vectors_are_averaged_to_unit_length(folder):
    vectors = SentenceEncoder(folder).embed(["lung cancer", "cancer \ud800", ""])
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, [[0.6, 0.8], [0, 1], [0, 0]])
    assert SentenceEncoder(folder).embed([]).shape == (0, 2)


def test_a_model_can_ask_for_its_first_token(folder):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    assert SentenceEncoder(folder).embed(["lung cancer"]).tolist() == [[1, 0]]


def test_long_text_is_cut(folder):
    assert SentenceEncoder(folder).embed(["lung " * MAX_TOKENS + "cancer"]).tolist() == [[1, 0]]


def test_a_damaged_or_missing_file_is_named(folder):
    (folder / "model.onnx").write_text("not a model")
    with pytest.raises(ConfigError, match="cannot be loaded"):
        SentenceEncoder(folder)
    (folder / "model.onnx").unlink()
    with pytest.raises(ConfigError, match=r"model\.onnx"):
        SentenceEncoder(folder)


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ConfigError, match=r"sakuin\[encoder\]"):
        SentenceEncoder(folder)
