"""A real ONNX sentence encoder, small enough to write in a test: one vector for each word."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers


def write_encoder(folder, vectors):
    """Any other word has the zero vector."""
    words = {word: i for i, word in enumerate(["[UNK]", *vectors])}
    tokenizer = Tokenizer(models.WordLevel(words, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    table = np.array(list(vectors.values()), np.float32)
    table = np.vstack([np.zeros_like(table[:1]), table])
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, None, table.shape[1]])],
        [numpy_helper.from_array(table, "table")],
    )
    versions = {"ir_version": 8, "opset_imports": [helper.make_opsetid("", 17)]}
    onnx.save(helper.make_model(graph, **versions), folder / "model.onnx")
    return folder
