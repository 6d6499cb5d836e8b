"""Word vectors, by gensim's skip-gram."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_LONGEST_TEXT = 10_000  # gensim ignores the tokens after these
_TOKEN_BUDGET = 2_000_000
_MOST_EPOCHS = 20


@dataclass(frozen=True, slots=True)
class WordsConfig:
    dimensions: int = 200
    window: int = 5
    negative: int = 3
    subsample: float = 1e-4
    epochs: int | None = None
    """By default, as many as it takes to read about two million tokens."""


def train_word_vectors(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    vocabulary: Sequence[str],
    config: WordsConfig,
    seed: int,
) -> NDArray[np.float32]:
    """A row for each term of the vocabulary. One worker, since more are not repeatable."""
    from gensim.models import Word2Vec

    words = np.array(vocabulary, dtype=object)[tokens]
    texts = [
        words[at : min(at + _LONGEST_TEXT, end)].tolist()
        for start, end in pairwise(offsets.tolist())
        for at in range(start, end, _LONGEST_TEXT)
    ]
    is_small = len(tokens) < _TOKEN_BUDGET / _MOST_EPOCHS
    model = Word2Vec(
        vector_size=config.dimensions,
        sg=1,
        window=config.window,
        negative=config.negative,
        sample=max(config.subsample, 1e-3) if is_small else config.subsample,
        alpha=0.05,
        min_count=1,
        workers=1,
        seed=seed,
    )
    frequencies = np.bincount(tokens, minlength=len(vocabulary)).clip(1)
    model.build_vocab_from_freq(dict(zip(vocabulary, frequencies.tolist(), strict=True)))
    epochs = config.epochs or min(max(round(_TOKEN_BUDGET / len(tokens)), 1), _MOST_EPOCHS)
    model.train(texts, total_examples=len(texts), epochs=epochs)
    vectors: NDArray[np.float32] = model.wv[list(vocabulary)]
    return vectors
