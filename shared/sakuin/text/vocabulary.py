"""Learning the segmenter's vocabulary from Sudachi's reading of the training text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from sakuin.text import sudachi
from sakuin.text.characters import fold
from sakuin.text.documents import Passages
from sakuin.text.segmenter import FUNCTION_WORD, Segmenter, spaced_term, split_spaced_words

MIN_ARTICLES = 2
MAX_TERMS = 100_000

# Sudachi reads this much running text, which holds the grammar and the common words. From the
# rest it reads each distinct run of kanji and katakana once, which is where the rare nouns are.
_RUNNING_TEXT = 1_000_000
_MAX_RUNS = 300_000
_BATCH = 512

_CLAUSE = re.compile(r"[ぁ-ゖァ-ヺー々〆㐀-鿿]{1,500}")
_RUN = re.compile(r"[ァ-ヺー々〆㐀-鿿]{2,40}")
_ONE_KANA = re.compile(r"[ぁ-ー]")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "接頭辞", "接尾辞")
_GRAMMAR = ("非自立可能", "助動詞語幹", "数詞", "動詞的", "形容詞的")


def learn_vocabulary(
    texts: Sequence[str], phrases: Iterable[str]
) -> tuple[tuple[str, ...], dict[str, int]]:
    """The terms, most widespread first, and the surface forms that stand for them.

    `phrases` are the keywords: their words are learnt even where Sudachi's sample misses them.
    """
    terms_of = _read_surfaces([*phrases, *_sample(texts)])
    spaced: set[str] = set()
    for passages in _batches(texts):
        spaced.update(split_spaced_words(passages)[0])
    candidates = sorted(filter(None, {*terms_of.values(), *map(spaced_term, spaced)}))

    # Count with the segmenter itself, since it and not Sudachi decides what articles hold.
    segmenter = Segmenter(candidates, _surface_ids(terms_of, candidates))
    articles = np.zeros(len(candidates), np.int64)
    for passages in _batches(texts):
        segments = segmenter.segment(passages)
        rows = np.repeat(np.arange(len(passages.texts)), np.diff(segments.offsets))
        pairs = np.sort(rows * len(candidates) + segments.tokens)
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
        articles += np.bincount(distinct % max(len(candidates), 1), minlength=len(candidates))
    order = np.argsort(-articles, kind="stable")[:MAX_TERMS]
    vocabulary = tuple(candidates[i] for i in order[articles[order] >= MIN_ARTICLES])
    return vocabulary, _surface_ids(terms_of, vocabulary)


def _batches(texts: Sequence[str]) -> Iterator[Passages]:
    for start in range(0, len(texts), _BATCH):
        yield Passages.of(texts[start : start + _BATCH])


def _sample(texts: Sequence[str]) -> Iterator[str]:
    japanese = [text for text in texts if not text.isascii()]
    step = sum(map(len, japanese)) // _RUNNING_TEXT + 1
    yield from japanese[::step]
    runs: Counter[str] = Counter()
    for i, text in enumerate(japanese):
        if i % step:
            runs.update(_RUN.findall(text))
    yield from (run for run, _ in runs.most_common(_MAX_RUNS))


def _read_surfaces(texts: Iterable[str]) -> dict[str, str | None]:
    """Each folded surface form's usual term, or None if it is usually a function word."""
    clauses = iter(dict.fromkeys(clause for text in texts for clause in _CLAUSE.findall(text)))
    readings: Counter[tuple[str, str, int]] = Counter()
    while chunk := "、".join(islice(clauses, sudachi.MAX_CHARACTERS // 501)):
        readings.update(
            [
                (word.surface(), word.normalized_form(), word.part_of_speech_id())
                for word in sudachi.long_units(chunk)
            ]
        )
    is_content = {pos: _is_content(pos) for pos in {pos for _, _, pos in readings}}
    votes: Counter[tuple[str, str | None]] = Counter()
    for (surface, term, pos), count in readings.items():
        if "、" not in surface and not _ONE_KANA.fullmatch(surface):
            votes[fold(surface), term if is_content[pos] else None] += count
    terms_of: dict[str, str | None] = {}
    for (surface, winner), _ in votes.most_common():
        terms_of.setdefault(surface, winner)
    return terms_of


def _is_content(pos_id: int) -> bool:
    pos = sudachi.dictionary().pos_of(pos_id)
    return pos is not None and pos[0] in _CONTENT and pos[1] not in _GRAMMAR


def _surface_ids(terms_of: dict[str, str | None], vocabulary: Sequence[str]) -> dict[str, int]:
    """Surfaces of terms outside the vocabulary are dropped, so that their parts can match."""
    ids: dict[str | None, int] = {term: i for i, term in enumerate(vocabulary)}
    ids[None] = FUNCTION_WORD
    return {surface: ids[term] for surface, term in sorted(terms_of.items()) if term in ids}
