"""Word vectors, by gensim's skip-gram (Mikolov et al., 2013)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import Floats, row_norms
from sakuin.embedding.pretrained import Pretrained
from sakuin.errors import ConfigError

_LONGEST_TEXT = 10_000  # gensim ignores the tokens after these
_TOKEN_BUDGET = 4_000_000
_SMALL_TEXT = 100_000
_MOST_EPOCHS = 20
_SUBWORDS = {"min_n": 3, "max_n": 6, "bucket": 200_000}  # gensim's 2,000,000 buckets take 1.6 GB
_TRAINED_LENGTH = 3.0  # about what skip-gram reaches from a random start
_PRETRAINED_RATE = 0.1  # of the usual step, so that a small site adjusts them and forgets little
_PHRASE_COUNT, _PHRASE_NPMI, _MOST_PHRASES = 10, 0.5, 20_000


@dataclass(frozen=True, slots=True)
class WordsConfig:
    dimensions: int = 200
    window: int = 5
    negative: int = 3
    subsample: float = 1e-4
    """Words with more than this share of the text are often skipped. 0 skips none."""
    epochs: int | None = None
    """By default, as many as it takes to read about four million tokens."""
    objective: Literal["negative", "hierarchical"] = "negative"
    """Negative sampling, or hierarchical softmax."""
    phrases: bool = False
    """Make one term of two that mostly occur together."""
    subwords: bool = False
    """fastText: words that share letters share part of their vectors."""
    pretrained: Pretrained | None = None
    """Vectors to start from. They also set the dimensions."""

    def __post_init__(self) -> None:
        counts = self.dimensions, self.window, self.negative, self.epochs
        if any(count is not None and count < 1 for count in counts):
            raise ConfigError("Word dimensions, window, negatives and epochs must be 1 or more.")
        if not 0 <= self.subsample < 1:
            raise ConfigError("The subsampling threshold must be from 0 to below 1.")
        if self.objective not in ("negative", "hierarchical"):
            raise ConfigError(f"The objective is negative or hierarchical, not {self.objective!r}.")
        if self.subwords and self.pretrained:
            raise ConfigError("Subwords cannot start from vectors of whole words. Choose one.")


def train_word_vectors(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    vocabulary: Sequence[str],
    config: WordsConfig,
    seed: int,
    labels: Sequence[str] = (),
) -> Floats:
    """A row for each term of the vocabulary. One worker, since more are not repeatable.

    `labels` are the terms as written, under which pretrained vectors may know them.
    """
    from gensim.models import FastText, Word2Vec

    start = config.pretrained.look_up(vocabulary, labels) if config.pretrained else None
    is_small = len(tokens) < _SMALL_TEXT
    is_hierarchical = config.objective == "hierarchical"
    model = (FastText if config.subwords else Word2Vec)(
        vector_size=config.dimensions if start is None else start.shape[1],
        sg=1,
        window=config.window,
        hs=is_hierarchical,
        negative=0 if is_hierarchical else config.negative,
        # In a small text even a rare word has a large share.
        sample=max(config.subsample, 1e-3) if is_small and config.subsample else config.subsample,
        alpha=0.05,
        min_count=1,
        workers=1,
        seed=seed,
        **(_SUBWORDS if config.subwords else {}),
    )
    frequencies = np.bincount(tokens, minlength=len(vocabulary)).clip(1)
    model.build_vocab_from_freq(dict(zip(vocabulary, frequencies.tolist(), strict=True)))
    if start is not None:
        _start_from(start, vocabulary, model.wv)
    texts = _texts(tokens, offsets, vocabulary)
    epochs = config.epochs or min(max(round(_TOKEN_BUDGET / len(tokens)), 1), _MOST_EPOCHS)
    model.train(texts, total_examples=len(texts), epochs=epochs)
    vectors: Floats = model.wv[list(vocabulary)]
    return vectors


def learn_phrases(tokens: NDArray[np.int32], offsets: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Pairs of terms that follow each other far more than chance would have it, by their NPMI."""
    from gensim.models.phrases import Phrases

    names = [str(term) for term in range(tokens.max(initial=0) + 1)]
    texts = _texts(tokens, offsets, names)
    scores = Phrases(texts, _PHRASE_COUNT, _PHRASE_NPMI, scoring="npmi").export_phrases()
    best = sorted(scores, key=lambda phrase: (-scores[phrase], phrase))[:_MOST_PHRASES]
    pairs = (phrase.split("_") for phrase in best)
    return [(int(first), int(second)) for first, second in pairs if first != second]


def _texts(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], names: Sequence[str]
) -> list[list[str]]:
    words = np.array(names, dtype=object)[tokens]
    return [
        words[at : min(at + _LONGEST_TEXT, end)].tolist()
        for start, end in pairwise(offsets.tolist())
        for at in range(start, end, _LONGEST_TEXT)
    ]


def _start_from(start: Floats, vocabulary: Sequence[str], keyed: Any) -> None:
    """A term whose row in `start` is zero keeps its random start, and the full learning rate."""
    known = np.flatnonzero(start.any(axis=1))
    rows = [keyed.key_to_index[vocabulary[term]] for term in known.tolist()]
    keyed.vectors[rows] = start[known] * (_TRAINED_LENGTH / row_norms(start[known]).mean())
    keyed.vectors_lockf = np.ones(len(vocabulary), np.float32)
    keyed.vectors_lockf[rows] = _PRETRAINED_RATE
