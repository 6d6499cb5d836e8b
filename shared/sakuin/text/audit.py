"""What gives an article's source away: fixed patterns, and words that are a real subject."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sakuin.events import Article
from sakuin.text.boilerplate import Boilerplate, Kind, Pattern, longest_fixed_part
from sakuin.text.characters import fold
from sakuin.text.documents import clean_article
from sakuin.text.repeats import find_boilerplate
from sakuin.text.words import written_words

SMOOTHING = 100

_MIN_ARTICLES = 5
_EXAMPLES = 3
_EXAMPLE_MARGIN = 20
_MOSTLY = 0.75


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    kind: Kind | Literal["word"]
    """A pattern that training removes, or a word."""
    source: str | None
    """The source that it is most tied to. None stands for the articles that have none."""
    pmi: float
    """Smoothed PMI with that source, less its mean over the sources."""
    coverage: float
    """The share of that source's articles that hold it."""
    examples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Audit:
    boilerplate: tuple[Finding, ...]
    topical: tuple[Finding, ...]
    patterns: Boilerplate
    """What training would remove."""


def pmi_above_mean(counts: NDArray[np.float64], totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """log p(word, source) / (p(word) p(source)), less the word's mean over the sources.

    `counts` is words × sources, and gets `SMOOTHING` added, so that rare words stay near 0.
    `totals` is each source's smoothed count of all words.
    """
    smoothed = counts + SMOOTHING
    pmi = np.log(smoothed / smoothed.sum(axis=1, keepdims=True) / (totals / totals.sum()))
    return np.asarray(pmi - pmi.mean(axis=1, keepdims=True))


def audit(articles: Iterable[Article], words: int = 50) -> Audit:
    """Report the boilerplate, and the `words` words most tied to each source.

    Such a word is boilerplate too if it mostly stands in a pattern. Otherwise it is topical.
    """
    cleaned = [clean_article(article) for article in articles if not article.deleted]
    patterns = find_boilerplate(cleaned)
    corpus = _Corpus(cleaned, patterns)
    fixed = corpus.pattern_findings()
    topical: list[Finding] = []
    for finding in corpus.word_findings(words):
        (fixed if corpus.is_fixed(finding.text) else topical).append(finding)
    return Audit(_ranked(fixed), _ranked(topical), patterns)


def _ranked(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (f.source or "", -f.pmi, -f.coverage, f.text)))


class _Corpus:
    def __init__(self, articles: Sequence[Article], boilerplate: Boilerplate) -> None:
        self._sources = list(dict.fromkeys(article.source for article in articles))
        column = {source: i for i, source in enumerate(self._sources)}
        self._texts: list[list[str]] = [[] for _ in self._sources]
        self._words: list[Counter[str]] = [Counter() for _ in self._sources]
        self._all_words: Counter[str] = Counter()
        self._own_words: Counter[str] = Counter()
        self._holders: defaultdict[Pattern, defaultdict[int, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for article in articles:
            source, text = column[article.source], f"{article.title}\n{article.body}"
            met: set[Pattern] = set()
            own = "\n".join(boilerplate.remove(article.title, article.body, met))
            self._texts[source].append(text)
            self._words[source].update(found := written_words(text))
            self._all_words.update(found)
            self._own_words.update(written_words(own))
            for pattern in met:
                self._holders[pattern][source].append(text)
        totals = np.array([words.total() for words in self._words], np.float64)
        self._totals = totals + SMOOTHING * max(len(self._all_words), 1)

    def is_fixed(self, word: str) -> bool:
        return self._own_words[word] <= (1 - _MOSTLY) * self._all_words[word]

    def pattern_findings(self) -> list[Finding]:
        findings = []
        for pattern, holders in self._holders.items():
            source = max(holders, key=lambda s: (len(holders[s]), -s))
            counts = {s: len(texts) for s, texts in holders.items()}
            pmi = self._pmi(counts, source)
            findings.append(self._finding(pattern.text, pattern.kind, source, pmi, holders[source]))
        return findings

    def word_findings(self, count: int) -> list[Finding]:
        if len(self._sources) < 2:
            return []
        by_word: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for source, words in enumerate(self._words):
            for word, times in words.items():
                if self._all_words[word] >= _MIN_ARTICLES:
                    by_word[word][source] = times
        tied: list[list[tuple[float, str]]] = [[] for _ in self._sources]
        for word, counts in by_word.items():
            source = max(counts, key=counts.__getitem__)
            # A common word has a high PMI with the largest source, and is tied to none.
            if counts[source] >= max(self._all_words[word] * _MOSTLY, _MIN_ARTICLES):
                tied[source].append((-self._pmi(counts, source), word))
        findings = []
        for source, ranked in enumerate(tied):
            for negative_pmi, word in sorted(ranked)[:count]:
                holders = [text for text in self._texts[source] if word in text]
                if len(holders) >= _MIN_ARTICLES:
                    findings.append(self._finding(word, "word", source, -negative_pmi, holders))
        return findings

    def _pmi(self, counts: dict[int, int], source: int) -> float:
        row = np.zeros((1, len(self._sources)))
        row[0, list(counts)] = list(counts.values())
        return float(pmi_above_mean(row, self._totals)[0, source])

    def _finding(
        self, text: str, kind: Kind | Literal["word"], source: int, pmi: float, holders: list[str]
    ) -> Finding:
        coverage = len(holders) / len(self._texts[source])
        needle = text if kind == "word" else longest_fixed_part(text)
        lines = dict.fromkeys(_line_round(needle, holder) for holder in holders[: 10 * _EXAMPLES])
        examples = tuple(lines)[:_EXAMPLES]
        return Finding(
            text, kind, self._sources[source], round(pmi, 3), round(coverage, 4), examples
        )


def _line_round(needle: str, text: str) -> str:
    start = max(fold(text).find(fold(needle)), 0)
    end = start + len(needle)
    before = text[:start][-_EXAMPLE_MARGIN:].rpartition("\n")[2]
    after = text[end : end + _EXAMPLE_MARGIN].partition("\n")[0]
    return f"{before}{text[start:end]}{after}".strip()
