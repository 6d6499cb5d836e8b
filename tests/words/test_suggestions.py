from dataclasses import replace

import pytest

import sakuin
from sakuin.events import Article, Keyword
from sakuin.words import suggest_keywords, suggest_synonyms


def test_keywords_taken_out_of_the_dictionary_are_suggested(model, sample):
    removed = [Keyword(name, deleted=True) for name in ("片頭痛", "オプジーボ")]
    found = suggest_keywords(model, sample.articles, removed, limit=5)
    assert {"片頭痛", "オプジーボ"} <= {each.keyword for each in found}


def test_a_subject_newer_than_the_model_is_suggested_unless_it_is_a_keyword(model):
    news = [
        Article(str(n), f"痛風の話 その{n}", "肺癌とは違い、痛風は足に出る。") for n in range(9)
    ]
    news += [Article(f"lung-{n}", "肺ガンの話題") for n in range(9)]
    found = {each.keyword: each for each in suggest_keywords(model, news)}
    assert (found["痛風"].articles, found["痛風"].like) == (9, None)
    assert not {"肺癌", "肺ガン", "足"} & found.keys()
    later = [Keyword("高尿酸血症", synonyms=("痛風",))]
    assert "痛風" not in [each.keyword for each in suggest_keywords(model, news, later)]


def test_no_articles_give_no_keywords(model):
    assert suggest_keywords(model, []) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("関節リウマチ（RA）の治療", [("関節リウマチ", "RA")]),
        ("<p>高血圧 (以下「血圧高値」という)</p>", [("高血圧", "血圧高値")]),
        ("Heart failure (HF) is common.", [("heart failure", "HF")]),
        ("Heart failure (NYHA) is common.", []),
        ("慢性腎臓病（CKD）は既に同義語", []),
        ("肺高血圧（PH）は別の病気", []),
        ("糖尿病（2024年）と喘息（写真）", []),
    ],
)
def test_brackets_give_names_but_not_notes(model, text, expected):
    found = suggest_synonyms(model, [Article("a", body=text)], [Keyword("heart failure")])
    assert [(s.keyword, s.synonym) for s in found if s.evidence == "brackets"] == expected


def test_a_word_used_and_spelled_like_a_keyword_is_suggested(sample):
    def reword(article):
        title, body = (
            t.replace("オプジーボ", "オプディーボ") for t in (article.title, article.body)
        )
        return replace(article, id=f"again-{article.id}", title=title, body=body)

    articles = sample.articles + [reword(a) for a in sample.articles if "オプジーボ" in a.title]
    found = suggest_synonyms(sakuin.train(articles, sample.keywords), [])
    assert [(s.keyword, s.synonym, s.evidence) for s in found] == [
        ("オプジーボ", "オプディーボ", "usage")
    ]
