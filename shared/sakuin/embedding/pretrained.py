"""A user's own word vectors, such as chiVe, for training to start from."""

import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from sakuin.arrays import Floats
from sakuin.errors import DataError

_EXPECTED = {
    "word2vec": "A word2vec file starts with a line of two numbers, and is binary only if it is "
    "named *.bin. For a file that gensim saved, and that you trust, use --gensim-vectors.",
    "gensim": "Keep its .npy files beside it. For the word2vec format, use --vectors.",
}


@dataclass(frozen=True, slots=True)
class Pretrained:
    path: str | os.PathLike[str]
    format: Literal["word2vec", "gensim"] = "word2vec"
    """gensim's own format is a pickle, which can run any code. So it is never guessed."""

    def look_up(self, terms: Sequence[str], labels: Sequence[str] = ()) -> Floats:
        """A row for each term, or zeros where the file has none."""
        keyed = self._load()
        vectors = np.zeros((len(terms), keyed.vector_size), np.float32)
        for row, (term, label) in enumerate(zip(terms, labels or terms, strict=True)):
            # A Japanese term is Sudachi's normal form, as in chiVe. An English one is a stem.
            word = label.replace(" ", "_")
            spellings = (word, word.title(), word.upper(), term) if term.isascii() else (term, word)
            if key := next((each for each in spellings if each in keyed.key_to_index), None):
                vectors[row] = keyed[key]
        if not np.isfinite(vectors).all():
            raise DataError(f"{self.path} holds values that are not numbers. Export it again.")
        if not vectors.any():
            raise DataError(f"{self.path} has no word of these articles. Check its language.")
        return vectors

    def _load(self) -> Any:
        from gensim.models import KeyedVectors
        from gensim.utils import SaveLoad

        path = Path(self.path).absolute()  # gensim would fetch anything that looks like a URL
        if not path.is_file():
            raise DataError(f"{self.path} is not a file. Check the path.")
        try:
            if self.format == "gensim":
                saved = SaveLoad.load(str(path), mmap=None if path.suffix == ".gz" else "r")
                return _keyed_vectors(saved)
            is_binary = ".bin" in path.suffixes[-2:]
            return KeyedVectors.load_word2vec_format(str(path), binary=is_binary)
        except (ValueError, EOFError, OSError, AttributeError, pickle.UnpicklingError) as error:
            raise DataError(
                f"{self.path} cannot be read as {self.format} vectors ({str(error)[:100]}). "
                + _EXPECTED[self.format]
            ) from None


def _keyed_vectors(saved: Any) -> Any:
    """The file may hold a whole model, or just its vectors."""
    keyed = getattr(saved, "wv", saved)
    if not hasattr(keyed, "key_to_index"):
        raise ValueError(f"it holds a {type(saved).__name__}")
    return keyed
