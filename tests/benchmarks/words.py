"""How good the word vectors are, for each way of training them.

    python -m tests.benchmarks.words analogy|similarity [VARIANT...]

Analogy: trained on 20 Newsgroups. A question is covered if its words are four different terms,
which leaves out most of those on inflection, since terms are stems.
Similarity: trained on livedoor; Spearman's rho over the pairs of which both words are known.
"""

import argparse
import csv
import time

import numpy as np
from scipy.stats import spearmanr

from sakuin.arrays import unit_rows
from sakuin.embedding.words import WordsConfig, learn_phrases, train_word_vectors
from sakuin.events import Article
from sakuin.text import train_analyzer
from sakuin.words import WordSpace
from tests.benchmarks import corpus

VARIANTS = {
    "default": WordsConfig(),
    "5-epochs": WordsConfig(epochs=5),
    "hierarchical": WordsConfig(epochs=5, objective="hierarchical"),
    "subwords": WordsConfig(epochs=5, subwords=True),
    "phrases": WordsConfig(epochs=5, phrases=True),
}


def articles_of(rows):
    return [Article(row["id"], row["title"], row["body"], row["source"]) for row in rows]


def train_space(analyzer, articles, config):
    """The space as a model would hold it, and the CPU seconds that its vectors took."""
    documents = analyzer.read(articles)
    start = time.process_time()
    if config.phrases:
        analyzer = analyzer.with_phrases(learn_phrases(documents.tokens, documents.offsets))
        documents = analyzer.read(articles)
    vectors = train_word_vectors(
        documents.tokens, documents.offsets, analyzer.vocabulary, config, seed=0
    )
    seconds = time.process_time() - start
    return WordSpace(analyzer, unit_rows(vectors - vectors[:10_000].mean(axis=0))), seconds


def analogy(space):
    lines = (corpus.DATA / "words" / "questions-words.txt").read_text().splitlines()
    questions = [line.split() for line in lines if not line.startswith(":")]
    terms = {word: space.terms(word) for word in {word for each in questions for word in each}}
    asked = [[terms[word][0] for word in each if len(terms[word]) == 1] for each in questions]
    covered = np.array([each for each in asked if len(set(each)) == 4])
    ranks = []
    for part in np.array_split(covered, 20):
        a, b, c, _ = space.vectors[part.T]
        similarities = (b - a + c) @ space.vectors.T
        np.put_along_axis(similarities, part[:, :3], -np.inf, axis=1)
        ranks += list((similarities > np.take_along_axis(similarities, part[:, 3:], 1)).sum(axis=1))
    first, among_ten = (np.mean(np.array(ranks) < top) for top in (1, 10))
    coverage = f"{len(covered):,} of {len(questions):,} covered"
    return f"first {first:.1%}, among ten {among_ten:.1%}, {coverage}"


def similarity(space):
    with (corpus.DATA / "words" / "similarity-ja.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    left, right = (space.embed([pair[side] for pair in pairs]) for side in ("word1", "word2"))
    covered = left.any(axis=1) & right.any(axis=1)
    gold = np.array([float(pair["score"]) for pair in pairs])
    rho = spearmanr(np.vecdot(left, right)[covered], gold[covered]).statistic
    return f"rho {rho:.3f}, {covered.sum():,} of {len(pairs):,} covered"


def main():
    tasks = {"analogy": (analogy, "20newsgroups"), "similarity": (similarity, "livedoor")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("variants", nargs="*", help=f"of {', '.join(VARIANTS)} (default: all)")
    args = parser.parse_args()
    score, data_set = tasks[args.task]
    articles = articles_of(corpus.load(data_set))
    analyzer = train_analyzer(articles)
    for name in args.variants or VARIANTS:
        space, seconds = train_space(analyzer, articles, VARIANTS[name])
        print(f"{name:13} {score(space)}, {seconds:.0f} CPU-s", flush=True)


if __name__ == "__main__":
    main()
