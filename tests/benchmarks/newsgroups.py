"""SCDV with a linear SVM on 20 Newsgroups, beside mean word vectors and TF-IDF.

    python -m tests.benchmarks.newsgroups [--epochs N]

Everything is fitted on the training part of the by-date split. The baselines choose their SVM's C
on a fifth of that part. SCDV, which is slow to fit, keeps C = 1.
"""

import argparse
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from sakuin.arrays import Sparse, unit_rows
from sakuin.embedding.scdv import train_scdv
from sakuin.embedding.terms import count_terms, inverse_frequencies, weigh_terms
from sakuin.embedding.words import WordsConfig, train_word_vectors
from sakuin.text import train_analyzer
from tests.benchmarks import corpus
from tests.benchmarks.words import articles_of


def accuracy(features, choices, labels, is_train):
    def score(c, fit, test):
        svm = LinearSVC(C=c, dual=True, tol=0.1, random_state=0).fit(features[fit], labels[fit])
        return svm.score(features[test], labels[test])

    train, test = np.flatnonzero(is_train), np.flatnonzero(~is_train)
    best = choices[0]
    if len(choices) > 1:
        best = max(choices, key=lambda c: score(c, np.delete(train, np.s_[::5]), train[::5]))
    return f"{score(best, train, test):.1%} (C = {best})"


def in_parts(scdv, counts):
    """All of it at once, dense, would take a gigabyte."""
    starts = range(0, counts.shape[0], 1000)
    return sparse.vstack([Sparse(scdv.transform(counts[at : at + 1000])) for at in starts], "csr")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, help="of skip-gram (default: as in training)")
    config = WordsConfig(epochs=parser.parse_args().epochs)
    rows = corpus.load("20newsgroups")
    is_train = np.array([row["split"] == "train" for row in rows])
    labels = np.array([row["source"] for row in rows])
    # Without their source, which is the label.
    articles = [replace(article, source=None) for article in articles_of(rows)]
    training = [articles[row] for row in np.flatnonzero(is_train)]

    analyzer = train_analyzer(training)
    seen, size = analyzer.read(training), len(analyzer.vocabulary)
    counts = count_terms(analyzer.read(articles), size)
    idf = inverse_frequencies(counts[is_train])
    words = train_word_vectors(seen.tokens, seen.offsets, analyzer.vocabulary, config, seed=0)
    scdv = train_scdv(words, idf, counts[is_train], Sparse((0, size)), seed=0)
    whole = replace(scdv, kept=np.arange(scdv.clusters.shape[1] * words.shape[1]))

    methods = {
        "TF-IDF": lambda: weigh_terms(counts, idf),
        "Mean word vector": lambda: unit_rows(counts @ scdv.word_vectors),
        f"SCDV, {len(scdv.kept):,} dimensions": lambda: in_parts(scdv, counts),
        f"SCDV, all {len(whole.kept):,}": lambda: in_parts(whole, counts),
    }
    for name, features in methods.items():
        choices = (1,) if name.startswith("SCDV") else (0.3, 1, 3, 10)
        print(f"{name:26} {accuracy(features(), choices, labels, is_train)}", flush=True)


if __name__ == "__main__":
    main()
