import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sakuin
from sakuin import Article, Keyword
from sakuin.ranking import DEFAULT_MIN_SCORE
from sakuin.ranking.features import FEATURES

LATER = [
    Keyword("副作用"),
    Keyword("血糖"),
    Keyword("ゾルゲルタ"),
    Keyword("喘息", None, ("喘鳴",)),
]


def scores(model, articles, keywords):
    matches = model.match(model.encode(articles), model.keyword_set(keywords))
    pairs = zip(matches.article, matches.keyword, matches.score, strict=True)
    return {(articles[a].id, keywords[k]): score for a, k, score in pairs}


@pytest.fixture(scope="module")
def every_feature(sample):
    config = sakuin.TrainConfig(features=tuple(FEATURES), reader_space="walks", loss="rank:ndcg")
    return sakuin.train(sample.articles, sample.keywords, sample.clicks, config=config)


@settings(max_examples=30)
@given(data=st.data())
def test_a_score_depends_on_neither_the_batch_nor_the_other_keywords(
    model, every_feature, sample, data
):
    model = data.draw(st.sampled_from([model, every_feature]))
    articles, keywords = sample.new_articles, [*model.keywords, *LATER]
    some = data.draw(st.lists(st.sampled_from(articles), max_size=4, unique=True))
    few = data.draw(st.lists(st.sampled_from(keywords), max_size=4, unique=True))
    ids = {article.id for article in some}
    whole = scores(model, articles, keywords)
    expected = {(i, k): score for (i, k), score in whole.items() if i in ids and k in few}
    assert scores(model, some, few) == expected


def test_a_keyword_that_training_never_saw_lists_its_mentions_alone(model, sample):
    keyword = Keyword("ゾルゲルタ")
    articles = [Article("named", "", "ゾルゲルタを使った。"), *sample.new_articles]
    found = scores(model, articles, [keyword])
    assert list(found) == [("named", keyword)]
    assert found["named", keyword] >= DEFAULT_MIN_SCORE


@pytest.mark.parametrize("name", ["ぬぺぽ糖尿病", "糖尿病 2099", "糖尿病++", "qzxv"])
def test_a_keyword_does_not_borrow_the_page_of_its_known_part(model, sample, name):
    assert not scores(model, sample.new_articles, [Keyword(name)])


def test_a_later_keyword_finds_articles_that_do_not_name_it(sample):
    others = [keyword for keyword in sample.keywords if keyword.keyword != "糖尿病"]
    model, keyword = sakuin.train(sample.articles, others), Keyword("糖尿病")
    articles = [
        Article("on it", "血糖とインスリン", "HbA1cが高い。血糖値を下げるためインスリンを始めた。"),
        Article("off it", "吸入ステロイド", "夜の咳と喘鳴が続き、吸入を見直した。"),
    ]
    found = scores(model, articles, [keyword])
    assert found["on it", keyword] > found.get(("off it", keyword), 0)


def test_a_passing_mention_ranks_below_an_article_on_the_subject(model, sample):
    keyword = next(one for one in model.keywords if one.keyword == "糖尿病")
    on_it = [one for one in sample.new_articles if "糖尿病" in one.title]
    elsewhere = next(one for one in sample.new_articles if "喘息" in one.title)
    passing = Article("passing", elsewhere.title, elsewhere.body + "糖尿病の既往はない。")
    found = scores(model, [passing, *on_it], [keyword])
    assert found.pop(("passing", keyword)) < min(found.values())


def test_text_with_no_known_word_has_no_vector_and_no_match(model):
    articles = [Article("empty"), Article("unknown", "🙂", "qzxv wvut")]
    assert not model.encode(articles).vectors.any()
    assert not scores(model, articles, model.keywords)


def test_an_explanation_gives_the_same_score_and_its_grounds(model, sample):
    article = next(one for one in sample.new_articles if "糖尿病" in one.title)
    keyword = next(one for one in model.keywords if one.keyword == "糖尿病")
    evidence = model.explain(article, keyword)
    assert evidence.score == scores(model, [article], [keyword])[article.id, keyword]
    assert evidence.in_title >= 1
    assert evidence.terms
    assert "糖尿病" not in dict(evidence.terms)
    assert set(dict(evidence.contributions)) == set(model.reranker.features)
    assert not model.explain(article, Keyword("ゾルゲルタ")).candidate


@pytest.mark.parametrize(
    "article",
    [
        Article("a", "x"),
        Article("a", "痛風セミナー"),
        Article("a", "日本代表が勝利", "試合は2対1。監督は選手の状態と今後の課題を説明した。"),
        *(
            Article(
                "a", f"【Web講演会】{name}の最新治療", f"{name}のWeb講演会を開催します。参加無料。"
            )
            for name in ("痛風", "肝炎", "緑内障")
        ),
    ],
)
def test_an_article_on_nothing_that_the_model_knows_is_on_no_page(model, article):
    assert max(scores(model, [article], model.keywords).values(), default=0) < DEFAULT_MIN_SCORE
