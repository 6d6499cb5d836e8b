"""How well livedoor's outlet can be told from an article, with and without its boilerplate.

    python -m tests.benchmarks.leakage

A linear SVM on tf-idf of the analyzer's terms learns from the training part and is scored on the
cold part. The last figure is what leakage costs: learnt with boilerplate, used once it has changed.
"""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sakuin.events import Article
from sakuin.text import Boilerplate, train_analyzer
from tests.benchmarks import corpus


def counts(analyzer, articles):
    documents = analyzer.read(articles)
    matrix = sparse.csr_matrix(
        (np.ones(len(documents.tokens)), documents.tokens, documents.offsets),
        (len(articles), len(analyzer.vocabulary)),
    )
    matrix.sum_duplicates()
    return matrix


def accuracy(analyzer, training, scored):
    classifier = make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(random_state=0))
    classifier.fit(counts(analyzer, training), [article.source for article in training])
    return classifier.score(counts(analyzer, scored), [article.source for article in scored])


def main():
    rows = corpus.load("livedoor")
    training, cold = (
        [Article(r["id"], r["title"], r["body"], r["source"]) for r in rows if r["split"] == split]
        for split in ("train", "cold")
    )
    keeping, removing = train_analyzer(training, (), Boilerplate()), train_analyzer(training)
    read = removing.read(cold)
    bare = [Article(a.id, read.title(i), read.body(i), a.source) for i, a in enumerate(cold)]
    print(f"{len(removing.boilerplate)} patterns")
    print(f"kept: {accuracy(keeping, training, cold):.3f}")
    print(f"removed: {accuracy(removing, training, cold):.3f}")
    print(f"kept in training, gone afterwards: {accuracy(keeping, training, bare):.3f}")


if __name__ == "__main__":
    main()
