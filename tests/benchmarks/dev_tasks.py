"""Listing tasks cut from the training part of a data set, for tuning without its gold.

Without readers, each outlet's newest quarter is held out and has its keywords cut out; an article
is relevant if it had the keyword in the title, or three times. With readers, a fifth is held
out with its clicks; its relevance is the chance of a synthetic tag, drawn by how much its readers
read of the keyword, and more readily the more it has the keyword's stem.
"""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from sakuin.events import Article, Click, Keyword
from sakuin.files import read_articles, read_clicks, read_keywords
from sakuin.text import MentionFinder
from sakuin.text.english import stem

DEPTH = 20
# Set so that keyword search, and a profile on unnamed articles, score about what they are known to.
NAME_PULL = 1.2
NOISE = 0.4
REWORDED = 0.25
DRAWS = 20


@dataclass(frozen=True)
class Task:
    train: list[Article]
    keywords: list[Keyword]
    clicks: list[Click]
    cold: list[Article]
    relevant: np.ndarray  # cold articles × keywords, as are the next two
    unjudged: np.ndarray
    named: np.ndarray

    def ndcg(self, scores, unnamed=False):
        """Mean nDCG@20. A score of -inf is an article that is not listed."""
        skipped = self.unjudged | (self.named & unnamed)
        relevant = self.relevant * ~skipped
        scores = np.where(skipped, -np.inf, scores)
        top = np.argsort(-scores, axis=0, kind="stable")[:DEPTH]
        hits = np.take_along_axis(relevant * np.isfinite(scores), top, axis=0)
        discounts = 1 / np.log2(np.arange(DEPTH) + 2)
        counts = relevant.sum(axis=0).round().astype(int)
        ideal = np.cumsum(discounts)[np.minimum(counts, DEPTH) - 1]
        return float(((discounts @ hits) / ideal)[counts >= 3].mean())


def dev_task(folder):
    """From a folder of train.jsonl, keywords.txt and perhaps clicks.jsonl."""
    articles = list(read_articles(folder / "train.jsonl"))
    keywords = list(read_keywords(folder / "keywords.txt"))
    if (folder / "clicks.jsonl").exists():
        return _by_readers(articles, keywords, list(read_clicks(folder / "clicks.jsonl")))
    return _by_hiding(articles, keywords)


def _mention_counts(texts, keywords):
    finder, counts = MentionFinder(keywords), np.zeros((len(texts), len(keywords)))
    for row, text in enumerate(texts):
        for span in finder.spans(text):
            counts[row, span.keyword] += 1
    return counts


def _by_hiding(articles, keywords):
    outlets = defaultdict(list)
    for article in sorted(articles, key=lambda article: article.published_at):
        outlets[article.source].append(article)
    train = [one for all_ in outlets.values() for one in all_[: len(all_) * 3 // 4]]
    cold = [one for all_ in outlets.values() for one in all_[len(all_) * 3 // 4 :]]
    times = 3 * _mention_counts([one.title for one in cold], keywords)
    times += _mention_counts([one.body for one in cold], keywords)
    names = sorted((re.escape(one.keyword) for one in keywords), key=len, reverse=True)
    any_name = re.compile("|".join(names), re.IGNORECASE)

    def cut(text):
        text = unicodedata.normalize("NFKC", text)
        return re.sub("[A-Za-z]+|[ァ-ヶー]+", blank, any_name.sub(mark, text))

    def mark(match):
        return match[0] if re.fullmatch("[A-Za-z]+|[ァ-ヶー]+", match[0]) else " "

    def blank(run):
        return " " if any_name.search(run[0]) else run[0]

    cold = [replace(one, title=cut(one.title), body=cut(one.body)) for one in cold]
    nowhere = np.zeros(times.shape, bool)
    return Task(train, keywords, [], cold, times >= 3, (times > 0) & (times < 3), nowhere)


def _by_readers(articles, keywords, clicks):
    from scipy import sparse

    held = np.zeros(len(articles), bool)
    held[random.Random(0).sample(range(len(articles)), len(articles) // 5)] = True
    stems = [stem(one.keyword.lower()) for one in keywords]
    times = _stem_counts([f"{one.title} " * 3 + one.body for one in articles], keywords)
    named, strength = times > 0, np.minimum(times / 3, 1)
    rows = {one.id: row for row, one in enumerate(articles)}
    _, readers = np.unique([click.user_id for click in clicks], return_inverse=True)
    cells = readers, [rows[click.item_id] for click in clicks]
    reads = sparse.csr_array((np.ones(len(clicks)), cells))
    # A reader's interests are the keywords of what they read among the training articles.
    interests = reads[:, ~held] @ strength[~held] / (reads[:, ~held].sum(axis=1)[:, None] + 5)
    interest = reads[:, held].T @ interests / np.sqrt(reads[:, held].sum(axis=0)[:, None] + 1)
    pull = np.log(interest + 1e-6) + NAME_PULL * strength[held]
    size = named[held].sum(axis=0).clip(10, 60)
    relevant = np.zeros(pull.shape)
    for noise in np.random.default_rng(0).gumbel(0, NOISE, (DRAWS, *pull.shape)):
        drawn = pull + noise
        relevant += drawn >= -np.take_along_axis(np.sort(-drawn, axis=0), size[None] - 1, axis=0)
    relevant /= DRAWS
    train = [one for one, is_held in zip(articles, held, strict=True) if not is_held]
    cold = [one for one, is_held in zip(articles, held, strict=True) if is_held]
    # Some tagged articles are on the subject in other words, whoever reads them.
    still_named = named[held] & (np.random.default_rng(1).random(pull.shape) > REWORDED)
    cut = ({stems[k] for k in np.flatnonzero(row)} for row in named[held] & ~still_named)
    cold = list(map(_without_stems, cold, cut, strict=True))
    clicks = [click for click in clicks if not held[rows[click.item_id]]]
    return Task(train, keywords, clicks, cold, relevant, np.zeros_like(still_named), still_named)


def abstracts_task(folder):
    """Real labels, which owe nothing to readers: the words in a hidden third of each abstract.

    Two in three of the articles with a body are held out. Most show their title alone, and the
    others also the rest of their abstract.
    """
    articles = list(read_articles(folder / "train.jsonl"))
    keywords = list(read_keywords(folder / "keywords.txt"))
    held = [one for n, one in enumerate(one for one in articles if one.body) if n % 3]
    cold, hidden = [], []
    for number, one in enumerate(held):
        sentences = re.split(r"(?<=\.) ", one.body)
        hidden.append(" ".join(sentences[::3]))
        del sentences[::3]
        cold.append(replace(one, body="" if number % 5 else " ".join(sentences)))
    named = _stem_counts([f"{one.title} {one.body}" for one in cold], keywords) > 0
    relevant, ids = _stem_counts(hidden, keywords) > 0, {one.id for one in held}
    train = [one for one in articles if one.id not in ids]
    clicks = list(read_clicks(folder / "clicks.jsonl"))
    return Task(train, keywords, clicks, cold, relevant, np.zeros_like(named), named)


def _stem_counts(texts, keywords):
    stems = [stem(one.keyword.lower()) for one in keywords]
    counts = (Counter(map(stem, re.findall(r"\w+", text.lower()))) for text in texts)
    return np.array([[words[each] for each in stems] for words in counts])


def _without_stems(article, stems):
    def cut(text):
        return re.sub(r"\w+", lambda word: "" if stem(word[0].lower()) in stems else word[0], text)

    return replace(article, title=cut(article.title), body=cut(article.body))
