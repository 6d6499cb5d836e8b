"""An optional sentence encoder, run by ONNX Runtime so that nothing needs PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from sakuin.errors import ConfigError

MAX_TOKENS = 256

_MAX_CHARACTERS = 16 * MAX_TOKENS  # spares the tokenizer text that would be cut anyway
_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"


class SentenceEncoder:
    """A model in the sentence-transformers layout: `tokenizer.json` and `onnx/model.onnx`.

    `name` is a folder, or else a model on the Hugging Face Hub, which is fetched once.
    """

    def __init__(self, name: str | Path) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError:
            raise ConfigError(
                "A sentence encoder needs the optional extra. Install sakuin[encoder]."
            ) from None
        self.name = str(name)
        vocabulary = _find(self.name, _TOKENIZER)
        graph = vocabulary and next(filter(None, (_find(self.name, g) for g in _GRAPHS)), None)
        if not vocabulary or not graph:
            raise ConfigError(
                f"Cannot get {_GRAPHS[0] if vocabulary else _TOKENIZER} of the encoder {name}. "
                "Give a folder or a Hugging Face model that has it, and check the network."
            )
        self._truncation = tokenizers.Truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # as everywhere in indexing: workers scale by process
        options.log_severity_level = 4
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(vocabulary).compile()
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            pooling = _find(self.name, _POOLING)
            settings = orjson.loads(pooling.read_bytes()) if pooling else {}
            self._takes_first_token = bool(settings.get("pooling_mode_cls_token"))
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.dimensions = len(self._embed("a"))
        except Exception as error:  # neither library has a narrower base class
            raise ConfigError(f"The encoder {name} cannot be loaded: {error}") from error

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text, from its first `MAX_TOKENS` tokens.

        Texts run one at a time. On one core padded batches are little faster, and they would make
        a text's vector depend on its neighbours in the last bits.
        """
        vectors = np.array([self._embed(text) for text in texts], np.float32)
        return vectors.reshape(len(texts), self.dimensions)

    def _embed(self, text: str) -> NDArray[np.float32]:
        text = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        encoding = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        ids = np.array(encoding.ids, np.int64)
        if not len(ids):  # a tokenizer with no special tokens, on empty text
            return np.zeros(self.dimensions, np.float32)
        given = {
            "input_ids": ids[None],
            "attention_mask": np.ones_like(ids)[None],
            "token_type_ids": np.zeros_like(ids)[None],
        }
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if output.ndim == 2:  # a vector for each token
            output = output[0] if self._takes_first_token else output.mean(axis=0)
        return np.asarray(output / max(np.linalg.norm(output), 1e-12), np.float32)


def _find(name: str, file: str) -> Path | None:
    if (folder := Path(name)).is_dir():
        return folder / file if (folder / file).is_file() else None
    import huggingface_hub

    try:
        return Path(huggingface_hub.hf_hub_download(name, file))
    except OSError, ValueError, huggingface_hub.errors.EntryNotFoundError:
        return None
