import json
import subprocess
import sys

import pytest

import sakuin
from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Article, ArticleTags, Keyword
from sakuin.tagging import Tagger, keyphrases
from sakuin.text import MentionFinder
from tests.benchmarks import corpus
from tests.benchmarks import tags as benchmark
from tests.embedding.tiny_encoder import write_encoder

KEYWORDS = [
    Keyword("癌", "disease"),
    Keyword("前立腺癌", "disease"),
    Keyword("生検", "test"),
    Keyword("喘息", "disease", ("asthma",)),
]
BIOPSY = Article(
    "a", "", "前立腺がんの検出が増えた。MRI標的生検で前立腺がんを調べ、がんを早く見つける。"
)


def tags_of(model, articles, keywords=KEYWORDS, encoder=None):
    encoded, finder = model.encode(articles), MentionFinder(keywords)
    tags = Tagger(model, keywords, finder, encoder).tag(encoded, finder.find(encoded.documents))
    return list(map(ArticleTags, encoded.documents.ids, tags, strict=True))


def phrases_of(model, articles, count):
    return keyphrases(model, articles, model.encode(articles), count)


def test_a_general_term_falls_behind_the_specific_one(model):
    (tagged,) = tags_of(model, [BIOPSY])
    assert (tagged.tags[0].keyword, tagged.tags[0].type) == ("前立腺癌", "disease")
    assert {t.keyword for t in tagged.tags[1:]} == {"癌", "生検"}
    assert tagged.tags[0].score > tagged.tags[1].score


def test_a_general_term_leads_an_article_about_it(model):
    article = Article(
        "a", "がんの話", "がんは多い。がん検診を受けよう。がんの一つに前立腺癌がある。"
    )
    assert [t.keyword for t in tags_of(model, [article])[0].tags] == ["癌", "前立腺癌"]


def test_types_share_one_scale(model):
    filler = "今日は天気がよい。" * 20
    articles = [
        Article("a", "生検の手順", f"生検を行う。{filler}喘息にも注意。"),
        Article("b", "Asthma", f"喘息を防ぐ。{filler}生検にも注意。"),
    ]
    ranked = [[t.keyword for t in tagged.tags] for tagged in tags_of(model, articles)]
    assert ranked == [["生検", "喘息"], ["喘息", "生検"]]


def test_every_article_has_a_record_whatever_its_batch(model, sample):
    articles = [Article("empty"), *sample.articles[:40], BIOPSY, Article("none", "😀")]
    keywords = [*model.keywords, Keyword("生検")]
    together = tags_of(model, articles, keywords)
    assert together == [tags_of(model, [article], keywords)[0] for article in articles]
    assert together == tags_of(model, articles, keywords[::-1])
    assert [tagged.id for tagged in together] == [article.id for article in articles]
    assert together[0].tags == together[-1].tags == ()


def test_every_mention_is_a_tag_in_order_of_score(model):
    keywords = [Keyword(f"drug{n}") for n in range(40)]
    article = Article("a", body=", ".join(keyword.keyword for keyword in keywords))
    tags = tags_of(model, [article], keywords)[0].tags
    assert [t.keyword for t in tags] == [keyword.keyword for keyword in keywords]
    assert 1 >= tags[0].score > tags[-1].score > 0


def test_keyphrases_in_both_languages(model):
    english = Article(
        "b", "Inhaled steroids", "We show that inhaled steroids prevent asthma attacks."
    )
    japanese, phrases, none = phrases_of(model, [BIOPSY, english, Article("c")], 2)
    assert {phrase.text for phrase in japanese} == {"前立腺がん", "MRI標的生検"}
    assert [phrase.text for phrase in phrases] == ["Inhaled steroids", "asthma attacks"]
    assert none == ()


def test_keyphrases_are_spelled_as_the_article_has_them(model):
    (phrases,) = phrases_of(model, [Article("a", body="<p>長澤病院の\u200bﾘﾊﾋﾞﾘ…10月2日</p>")], 5)
    assert {phrase.text for phrase in phrases} == {"長澤病院", "ﾘﾊﾋﾞﾘ"}


def test_an_encoder_can_do_the_embedding(model, tmp_path):
    encoder = SentenceEncoder(
        write_encoder(tmp_path, {"wheeze": [1, 0], "asthma": [1, 0], "biopsy": [0, 1]})
    )
    keywords = [Keyword("biopsy"), Keyword("asthma")]
    article = Article("a", body="biopsy, asthma, wheeze, wheeze, wheeze")
    assert tags_of(model, [article], keywords)[0].tags[0].keyword == "biopsy"
    assert tags_of(model, [article], keywords, encoder)[0].tags[0].keyword == "asthma"


def test_the_tag_command(model_dir, tmp_path):
    rows = [
        {"id": 1, "body": "新しい生検", "updated_at": "2024-02-01T00:00:00Z"},
        {"id": 1, "body": "古い版", "updated_at": "2024-01-01T00:00:00Z"},
        {"id": 2, "body": "生検"},
        {"id": 3},
        {"id": 2, "deleted": True},
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (tmp_path / "k.txt").write_text("生検\n", encoding="utf-8")
    command = [sys.executable, "-c", "from sakuin_stream.cli import main; main()", "tag"]
    command += ["--model", model_dir, "--articles", "a.jsonl", "--keywords", "k.txt", "--out", "-"]
    output = subprocess.check_output([*command, "--phrases", "3"], cwd=tmp_path)
    first, empty = map(json.loads, output.splitlines())
    assert (first["id"], list(first["tags"][0])) == ("1", ["keyword", "type", "score"])
    assert first["tags"][0]["keyword"] == first["phrases"][0]["text"] == "生検"
    assert empty == {"id": "3", "tags": [], "phrases": []}


@pytest.mark.usefixtures("shared_data")
def test_quality_on_inspec():
    training, scored, keywords = benchmark.task("inspec")
    model = sakuin.train(training, keywords[:200])
    ndcg = benchmark.pseudo_ndcg(model, scored)
    assert ndcg["tags"] > ndcg["counts"] > ndcg["equal"]
    test_part = [row for row in corpus.load("inspec") if row["split"] == "test"]
    assert benchmark.keyphrase_f1(model, test_part)["macro"] > 0.35
