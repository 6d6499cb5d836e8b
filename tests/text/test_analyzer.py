from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.events import Article, Keyword
from sakuin.text import Analyzer, MentionFinder, lexicon, train_analyzer
from tests.text.awkward import AWKWARD, KEYWORDS

TEXTS = [
    "肺がんの治療薬（タミフル）について医師が話した",
    "肺癌の治療薬とタミフルを医師が比べた",
    "1型糖尿病と2型糖尿病は、非小細胞肺がんとは別の病気ではない",
    "II型糖尿病と1型糖尿病、非小細胞肺ガンの患者",
    "New therapies for the lung",
    "Therapies of a lung, and a zebra",
]
ARTICLES = [Article(str(i), body=text) for i, text in enumerate(TEXTS)]
ANALYZER = train_analyzer(ARTICLES)


def terms(text, analyzer=ANALYZER):
    return [analyzer.vocabulary[i] for i in analyzer.term_ids(text)]


def test_spellings_share_a_term_and_function_words_go():
    assert terms("肺がんと肺癌と肺ガンではない") == ["肺癌"] * 3


def test_english_is_stemmed_even_in_forms_that_training_never_saw():
    assert terms("The Therapy of LUNGS") == ["therapi", "lung"]
    assert ANALYZER.labels[ANALYZER.vocabulary.index("therapi")] == "therapies"


def test_a_term_needs_two_articles():
    assert terms("zebra 患者") == []


def test_numbers_and_negation_keep_terms_apart():
    assert terms("1型糖尿病") != terms("2型糖尿病") == terms("Ⅱ型糖尿病")
    assert terms("非小細胞肺がん") == ["非", *terms("小細胞肺がん")]


def test_short_kana_in_brackets_is_not_taken_for_a_reading():
    assert "タミフル" in ANALYZER.vocabulary


def test_documents_hold_the_title_first():
    documents = ANALYZER.read([Article("a"), Article("b", "医師", "<p>lung タミフル</p>")])
    assert [ANALYZER.vocabulary[i] for i in documents.tokens] == ["医師", "lung", "タミフル"]
    assert documents.offsets.tolist() == [0, 0, 3]
    assert documents.title_lengths.tolist() == [0, 1]
    assert (documents.title(1), documents.body(1)) == ("医師", "lung タミフル")


@pytest.mark.parametrize("text", ["", " \n", "😀🎉", "\x00", "\ud800", "<p></p>", "한국어 текст"])
def test_text_with_no_known_word_has_no_terms(text):
    documents = ANALYZER.read([Article("a", text, text)])
    assert (len(documents), len(documents.tokens)) == (1, 0)


def test_unknown_share():
    assert ANALYZER.read([Article("a", "the lung と医師")]).unknown_share() == 0
    assert ANALYZER.read([Article("a", "lung quux")]).unknown_share() == 0.5
    assert ANALYZER.read([]).unknown_share() == 0


def test_training_is_repeatable_and_survives_saving(tmp_path):
    ANALYZER.save(tmp_path / "a")
    train_analyzer(ARTICLES).save(tmp_path / "b")
    for file in (tmp_path / "a").iterdir():
        assert file.read_bytes() == (tmp_path / "b" / file.name).read_bytes()
    loaded = Analyzer.load(tmp_path / "a")
    assert np.array_equal(loaded.read(ARTICLES).tokens, ANALYZER.read(ARTICLES).tokens)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([*TEXTS, "2", "型", "lu", "ng", "肺"]) | st.text(), max_size=6))
def test_an_article_reads_the_same_in_any_batch(texts):
    articles = [Article("a", text, text) for text in texts]
    together = ANALYZER.read(articles)
    for row, article in enumerate(articles):
        start, end = together.offsets[row : row + 2]
        assert np.array_equal(together.tokens[start:end], ANALYZER.read([article]).tokens)


def test_threads_can_share_an_analyzer_and_a_finder():
    finder = MentionFinder([Keyword("がん")])

    def count(i):
        documents = ANALYZER.read([Article("a", body=f"word{i} 肺がんと{chr(0x4E00 + i)}")])
        return finder.find(documents).in_body.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(200))) == [[1]] * 200


def test_training_takes_text_past_sudachis_own_limit():
    articles = [Article(str(i), body="㍿喘息" * 20_000 + str(i)) for i in range(2)]
    assert "喘息" in train_analyzer(articles).vocabulary


@pytest.mark.parametrize("unit", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text_is_read_to_its_end(unit):
    """At this length, anything quadratic runs into the suite's time-out."""
    article = Article("a", "lung cancer", unit * (300_000 // len(unit)))
    analyzer = train_analyzer([article, *ARTICLES], KEYWORDS)
    found = MentionFinder(KEYWORDS).find(analyzer.read([article]))
    assert found.keyword[found.in_title > 0].tolist() == [3]


def test_the_lexicon_works_without_a_usable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(lexicon, "user_cache_path", lambda name: tmp_path / "file" / name)
    monkeypatch.setattr(lexicon, "_database", lexicon.cache(lexicon._database.__wrapped__))
    assert "ぜんそく" in lexicon.spellings("喘息")
