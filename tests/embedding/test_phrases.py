import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sakuin.embedding.words import learn_phrases
from sakuin.events import Article
from sakuin.text import Analyzer, Boilerplate, train_analyzer
from sakuin.text.vocabulary import Vocabulary

WORDS = ["heart", "failure", "clinic"]
PLAIN = Analyzer(Vocabulary(["heart", "failur", "clinic"], WORDS, {}), Boilerplate())
TERM = st.integers(0, 2)


def test_only_terms_that_go_together_are_a_phrase():
    texts = np.random.default_rng(0).integers(2, 12, size=(100, 30), dtype=np.int32)
    texts[:, 10:12] = 0, 1
    assert learn_phrases(texts.ravel(), np.arange(0, 3001, 30)) == [(0, 1)]


@given(st.sets(st.tuples(TERM, TERM)), st.lists(st.lists(TERM, max_size=8), max_size=4))
def test_pairs_are_joined_from_the_left_and_within_a_passage(pairs, passages):
    def joined(terms):
        if tuple(terms[:2]) in pairs:
            return [3 + sorted(pairs).index(tuple(terms[:2])), *joined(terms[2:])]
        return terms and [terms[0], *joined(terms[1:])]

    texts = [" ".join(WORDS[term] for term in terms) for terms in passages]
    found = PLAIN.with_phrases(list(pairs)).segment(texts)
    assert found.tokens.tolist() == [term for terms in passages for term in joined(terms)]
    assert np.diff(found.offsets).tolist() == [len(joined(terms)) for terms in passages]


def test_phrases_are_labelled_as_written_and_survive_saving(sample, tmp_path):
    plain = train_analyzer(sample.articles)
    documents = plain.read(sample.articles)
    plain.with_phrases(learn_phrases(documents.tokens, documents.offsets)).save(tmp_path)
    loaded = Analyzer.load(tmp_path)
    assert len(plain.term_ids("酸化ストレス")) == 2
    assert [loaded.labels[term] for term in loaded.term_ids("酸化ストレス")] == ["酸化ストレス"]
    english = PLAIN.with_phrases([(0, 1)])
    (term,) = english.read([Article("a", "Heart failures")]).tokens
    assert english.labels[term] == "heart failure"
