import json
import math
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from sakuin.errors import DataError
from sakuin.events import Article, Keyword
from sakuin.files import read_articles
from sakuin.text import Analyzer, Boilerplate, MentionFinder, train_analyzer
from sakuin.text.audit import audit, pmi_above_mean

SUBJECTS = ["喘息", "花粉症", "高血圧", "骨折", "糖尿病"]
WORDS = ["検査", "治療", "予防", "研究", "患者", "医師", "病院", "症状", "運動", "睡眠", "食事"]
DIABETES = [Keyword("糖尿病")]


def articles(decorate, count=100, sentences=3):
    """Synthetic articles. Every fourth is from the site `a`, and is given to `decorate`."""
    rng = random.Random(0)
    for i in range(count):
        subject = SUBJECTS[i % 5]
        lines = [
            f"{subject}では{'と'.join(rng.sample(WORDS, 9))}が大切だ。" for _ in range(sentences)
        ]
        article = Article(
            str(i), f"{subject}の{rng.choice(WORDS)}", "\n".join(lines), "abcd"[i % 4]
        )
        yield decorate(article, i) if article.source == "a" else article


def footer(text):
    return lambda article, i: replace(
        article, body=article.body + text.format(i=i, w=WORDS[i % 11])
    )


def mentioning(analyzer, batch):
    return MentionFinder(DIABETES).find(analyzer.read(batch)).article.tolist()


DECORATIONS = {
    "footer": footer("\n提供：糖尿病ネットワーク"),
    "footer with a date": footer("\n© 20{i} 糖尿病ネット All rights reserved."),
    "footer in the last paragraph": footer("糖尿病のご相談は当サイトまで。"),
    "footer after a space": footer(" Presented by 糖尿病 Cafe"),
    "footer in HTML": footer("<footer><a href='/{i}'>糖尿病</a>の総合サイト</footer>"),
    "menu": footer("\nホーム\n糖尿病\nお問い合わせ"),
    "byline": footer("（糖尿病取材班／{w}太郎）"),
    "related articles": footer("\n■関連記事\n・糖尿病と{w}の話\n・{w}で糖尿病を防ぐ"),
    "related in HTML": footer("<h2>Related articles</h2><ul><li>{w}の話<li>糖尿病と{w}</ul>"),
    "link line": footer("\n関連記事：{w}で糖尿病を防ぐ"),
    "header": lambda a, i: replace(a, body=f"糖尿病ネット ニュース\n{a.body}"),
    "site in the title": lambda a, i: replace(a, title=f"{a.title}｜糖尿病ネット"),
    "label in the title": lambda a, i: replace(a, title=f"【糖尿病ネット】{a.title}"),
}


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("decorate", DECORATIONS.values(), ids=DECORATIONS)
def test_a_keyword_in_a_sites_boilerplate_is_no_mention(decorate, has_source):
    batch = [a if has_source else replace(a, source=None) for a in articles(decorate)]
    assert mentioning(train_analyzer(batch, DIABETES), batch) == list(range(4, 100, 5))
    assert len(mentioning(train_analyzer(batch, DIABETES, Boilerplate()), batch)) == 40


@pytest.mark.parametrize(
    "ending", ["\n【{s}】", "\n{s}", "{s}は早く見つけることが何より大切です。"]
)
def test_what_names_the_subject_stays(ending):
    plain = articles(lambda article, i: article)
    batch = [replace(a, body=a.body + ending.format(s=SUBJECTS[int(a.id) % 5])) for a in plain]
    assert train_analyzer(batch).boilerplate.patterns == ()


def test_a_story_sent_many_times_is_not_boilerplate():
    batch = list(articles(lambda article, i: article))
    assert train_analyzer(batch + [batch[0]] * 50).boilerplate.patterns == ()


def test_sentences_that_repeat_anywhere_in_the_text_stay():
    rng = random.Random(0)
    pool = [f"{word}についての説明がここに入ります。" for word in WORDS]
    batch = [Article(str(i), body="".join(rng.sample(pool, 5))) for i in range(200)]
    assert train_analyzer(batch).boilerplate.patterns == ()


def test_a_list_ends_where_the_text_goes_on():
    boilerplate = Boilerplate.from_text("block: See also")
    body = "One.\nSee also\n- a link.\n- another\nThe text goes on!"
    assert boilerplate.remove("", body)[1] == "One.\n\nThe text goes on!"


def test_the_list_is_frozen_with_the_analyzer_and_can_be_edited(tmp_path):
    batch = list(articles(DECORATIONS["footer"]))
    train_analyzer(batch).save(tmp_path)
    assert len(mentioning(Analyzer.load(tmp_path), batch)) == 20
    listed = (tmp_path / "boilerplate.txt").read_text(encoding="utf-8")
    assert listed.endswith("line: 提供:糖尿病ネットワーク\n")

    edited = tmp_path / "mine.txt"
    edited.write_text(
        "# mine\r\n\r\nLINE：提供：糖尿病ネットワーク\r\n糖尿病の*\r\n糖尿病で\r\n", "utf-8-sig"
    )
    assert mentioning(train_analyzer(batch, boilerplate=Boilerplate.load(edited)), batch) == []


def test_phrases_take_whole_words_in_any_case_with_any_number():
    boilerplate = Boilerplate.from_text("ad\n(photo: *) 1 of 2")
    title, body = boilerplate.remove("AD read", "a (Photo: Kyodo) 10 of 12 b")
    assert (title.split(), body.split()) == (["read"], ["a", "b"])


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"ok\n*\n", "line 2"), ("広告".encode("cp932"), "UTF-8"), (None, "read")],
)
def test_a_bad_list_gets_a_message(tmp_path, content, message):
    if content:
        (tmp_path / "list.txt").write_bytes(content)
    with pytest.raises(DataError, match=message):
        Boilerplate.load(tmp_path / "list.txt")


def test_pmi_follows_its_formula():
    scores = pmi_above_mean(np.array([[300.0, 0.0]]), np.array([1000.0, 3000.0]))
    first, second = math.log(400 / 500 / 0.25), math.log(100 / 500 / 0.75)
    assert scores[0].tolist() == pytest.approx([(first - second) / 2, (second - first) / 2])


def test_the_audit_command(tmp_path):
    def decorate(article, i):
        return replace(article, body=f"韓国コスメと{article.body}\n(文/\x1b[2J編集部)")

    rows = [{"id": a.id, "body": a.body, "媒体": a.source} for a in articles(decorate)]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = [sys.executable, "-c", "from sakuin_stream.cli import main; main()", "audit"]
    command += ["--articles", tmp_path / "a.jsonl", "--label", "媒体", "--out", tmp_path / "list"]
    report = json.loads(subprocess.check_output([*command, "--json"]))
    assert {(f["text"], f["source"], f["coverage"]) for f in report["topical"]} == {
        ("韓国コスメ", "a", 1.0)
    }
    assert all(f["pmi"] > 0 and "編集部" in f["examples"][0] for f in report["boilerplate"])
    assert len(Boilerplate.load(tmp_path / "list")) == 1
    table = subprocess.check_output(command).decode()
    assert "Boilerplate" in table
    assert "\x1b" not in table


def test_livedoor(shared_data):
    report = audit(read_articles(shared_data / "data" / "livedoor" / "articles.jsonl.gz"))
    fixed = {finding.text: finding for finding in report.boilerplate}
    assert fixed["オフィスエムツー"].source == "dokujo-tsushin"
    assert fixed["オフィスエムツー"].coverage == pytest.approx(0.32, abs=0.005)
    assert {"Presented by ゆるっとCafe", "【ビデオSALON】"} <= fixed.keys()
    assert not any("韓国コスメ" in text for text in fixed)
    assert "韓国コスメ" in {finding.text for finding in report.topical}
