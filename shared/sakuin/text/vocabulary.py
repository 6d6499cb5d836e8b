"""Learning the segmenter's vocabulary from Sudachi's reading of the training text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sakuin.arrays import distinct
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
_MAX_CLAUSE = 200
_BATCH = 512

_CLAUSE = re.compile(rf"[ぁ-ゖァ-ヺー々〆㐀-鿿]{{1,{_MAX_CLAUSE}}}")
_RUN = re.compile(r"[ァ-ヺー々〆㐀-鿿]{2,40}")
_ONE_KANA = re.compile(r"[ぁ-ー]")
_HIRAGANA = re.compile(r"[ぁ-ゖ]{3,12}")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "接頭辞", "接尾辞")
_GRAMMAR = ("非自立可能", "助動詞語幹", "数詞", "動詞的", "形容詞的")
_FORMAL_NOUNS = frozenset(("こと", "もの", "ため", "とき", "ところ", "わけ", "はず", "ほう"))

Votes = Counter[tuple[str, str | None]]  # (written form, its term or None) to occurrences


@dataclass(frozen=True, slots=True)
class Vocabulary:
    terms: Sequence[str]
    """Most widespread first."""
    labels: Sequence[str]
    """Each term as it is most often written."""
    surfaces: dict[str, int]
    """Folded Japanese to a term's position, or to `FUNCTION_WORD`."""
    phrases: Sequence[tuple[int, int]] = ()
    """The two parts of each of the last terms, which are learned phrases. Sorted."""


def learn_vocabulary(texts: Sequence[str], phrases: Iterable[str]) -> Vocabulary:
    """`phrases` are the keywords: their words are learnt even where the sample misses them."""
    terms_of: dict[str, str | None] = {}
    labels: dict[str | None, str] = {}
    for (surface, term), _ in _read([*phrases, *_sample(texts)]).most_common():
        if terms_of.setdefault(fold(surface), term) == term:
            labels.setdefault(term, surface)
    spaced: Counter[str] = Counter()
    for passages in _batches(texts):
        spaced.update(split_spaced_words(passages)[0])
    for word, _ in spaced.most_common():
        labels.setdefault(spaced_term(word), word)

    candidates = sorted(filter(None, labels))
    segmenter = Segmenter(candidates, _surface_ids(terms_of, candidates))
    articles = _count_articles(segmenter, len(candidates), texts)
    order = np.argsort(-articles, kind="stable")[:MAX_TERMS]
    terms = tuple(candidates[i] for i in order[articles[order] >= MIN_ARTICLES])
    return Vocabulary(terms, tuple(labels[term] for term in terms), _surface_ids(terms_of, terms))


def _batches(texts: Sequence[str]) -> Iterator[Passages]:
    for start in range(0, len(texts), _BATCH):
        yield Passages.of(texts[start : start + _BATCH])


def _sample(texts: Sequence[str]) -> Iterator[str]:
    japanese = [text for text in texts if not text.isascii()]
    step = sum(map(len, japanese)) // _RUNNING_TEXT + 1
    yield from (text[:_RUNNING_TEXT] for text in japanese[::step])
    runs: Counter[str] = Counter()
    for i, text in enumerate(japanese):
        if i % step:
            runs.update(_RUN.findall(text))
    yield from (run for run, _ in runs.most_common(_MAX_RUNS))


def _read(texts: Iterable[str]) -> Votes:
    """How Sudachi reads the Japanese in these texts, each distinct clause once."""
    clauses = iter(dict.fromkeys(clause for text in texts for clause in _CLAUSE.findall(text)))
    votes: Votes = Counter()
    endings: Counter[str] = Counter()
    while chunk := "、".join(islice(clauses, sudachi.MAX_CHARACTERS // (_MAX_CLAUSE + 1))):
        words = [
            (
                word.surface(),
                word.normalized_form() if _is_content(word.part_of_speech_id()) else None,
            )
            for word in sudachi.long_units(chunk)
        ]
        votes.update(words)
        grammar = "".join(surface if term is None else "、" for surface, term in words)
        endings.update(_HIRAGANA.findall(grammar))
    # Whole endings are patterns too, or the longest match would find はな (nose) in ではない.
    votes.update({(ending, None): count for ending, count in endings.items() if count > 1})
    kept: Votes = Counter()
    for (surface, term), count in votes.items():
        if "、" not in surface and not _ONE_KANA.fullmatch(surface):
            kept[surface, None if surface in _FORMAL_NOUNS else term] += count
    return kept


@cache
def _is_content(pos_id: int) -> bool:
    pos = sudachi.dictionary().pos_of(pos_id)
    return pos is not None and pos[0] in _CONTENT and pos[1] not in _GRAMMAR


def _count_articles(segmenter: Segmenter, terms: int, texts: Sequence[str]) -> NDArray[np.int64]:
    """Counted with the segmenter, since it and not Sudachi decides what an article holds."""
    articles = np.zeros(terms, np.int64)
    for passages in _batches(texts if terms else ()):
        segments = segmenter.segment(passages)
        rows = np.repeat(np.arange(len(passages.texts)), np.diff(segments.offsets))
        articles += np.bincount(distinct(rows * terms + segments.tokens) % terms, minlength=terms)
    return articles


def _surface_ids(terms_of: dict[str, str | None], terms: Sequence[str]) -> dict[str, int]:
    """Surfaces of other terms are dropped, so that their parts can match."""
    ids: dict[str | None, int] = {term: i for i, term in enumerate(terms)}
    ids[None] = FUNCTION_WORD
    return {surface: ids[term] for surface, term in sorted(terms_of.items()) if term in ids}
