from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from sakuin.embedding.scdv import SPARSITY, Scdv, train_scdv
from sakuin.embedding.terms import TITLE_WEIGHT, count_terms
from sakuin.events import Article


def plain_scdv(scdv, counts):
    """The paper's formula, with the whole table of word-topic vectors."""
    posteriors = scdv.clusters.toarray()
    table = scdv.idf[:, None, None] * posteriors[:, :, None] * scdv.word_vectors[:, None, :]
    summed = counts.toarray() @ table.reshape(len(table), -1).astype(np.float64)
    return summed / np.linalg.norm(summed, axis=1, keepdims=True)


def test_it_equals_the_plain_formula(model, sample):
    counts, scdv = model.encode(sample.articles[:150]).counts, model.scdv
    plain = plain_scdv(scdv, counts)[:, scdv.kept]
    on_the_edge = np.isclose(np.abs(plain), scdv.threshold, atol=1e-6)
    expected = np.where(np.abs(plain) < scdv.threshold, 0, plain)
    assert 0 < np.count_nonzero(expected) < np.count_nonzero(plain)
    np.testing.assert_allclose(
        scdv.transform(counts)[~on_the_edge], expected[~on_the_edge], atol=1e-5
    )


def test_a_word_shared_between_clusters_counts_in_each():
    words = np.array([[1, 0], [0, 2]], np.float32)
    clusters = sparse.csr_array(np.array([[0.75, 0.25], [0, 1]], np.float32))
    scdv = Scdv(words, np.array([4, 1], np.float32), clusters, np.arange(4), 0.0)
    counts = sparse.csr_array(np.array([[1, 1], [0, 0]], np.float32))
    np.testing.assert_allclose(scdv.transform(counts) * 14**0.5, [[3, 0, 1, 2], [0] * 4], atol=1e-6)
    assert np.count_nonzero(replace(scdv, threshold=0.3).transform(counts)) == 2


def test_training_sets_the_threshold_and_keeps_the_keywords_dimensions():
    random = np.random.default_rng(0)
    words = random.normal(size=(400, 200)).astype(np.float32)
    counts = sparse.csr_array((random.random((80, 400)) < 0.1).astype(np.float32))
    keywords = sparse.csr_array(np.eye(400, dtype=np.float32)[[7]])
    scdv = train_scdv(words, np.ones(400, np.float32), counts, keywords, seed=0)
    plain = plain_scdv(scdv, counts)
    extent = (abs(plain.min(axis=1).mean()) + abs(plain.max(axis=1).mean())) / 2
    assert np.isclose(scdv.threshold, SPARSITY * extent)
    assert len(scdv.kept) == 1000
    assert np.linalg.norm(scdv.transform(keywords)) > 0.9


def test_terms_are_counted_with_the_title_weighted(model, sample):
    articles = [Article("empty"), *sample.articles[:5], Article("empty too")]
    documents = model.analyzer.read(articles)
    counts = count_terms(documents, len(model.analyzer.vocabulary)).toarray()
    for row, title in enumerate(documents.title_lengths):
        tokens = documents.tokens[documents.offsets[row] : documents.offsets[row + 1]].tolist()
        expected = Counter(tokens[:title] * TITLE_WEIGHT + tokens[title:])
        assert {term: counts[row, term] for term in np.flatnonzero(counts[row])} == expected
