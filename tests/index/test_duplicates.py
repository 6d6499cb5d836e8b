import pytest

from sakuin.index.duplicates import anchors, are_copies, signatures
from sakuin.text.documents import Passages, clean
from tests.index.builders import card

TITLE = "新しい吸入薬、来春に発売へ"
STORY = (
    "製薬会社は五日、一日一回の吸入で済む新薬を来春に発売すると発表した。"
    "臨床試験では発作の回数が従来の薬より三割少なかった。"
    "対象は十二歳以上の患者で、薬価は今後決まる。専門医は選択肢が増えると話している。"
)
NOTICE = (
    "このたび{}をテーマに講演会を開催します。日時は六月十日の十九時からです。"
    "参加は無料で、事前の登録が必要です。お申し込みは下記のフォームからお願いします。"
    "当日は質疑応答の時間も設けます。皆様のご参加をお待ちしております。"
)


def collapse(one, other):
    shared_anchor = not set(anchors(one.signature)).isdisjoint(anchors(other.signature))
    assert are_copies(one, other) == are_copies(other, one)
    return shared_anchor and are_copies(one, other)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (TITLE, STORY),
        ("【転載】" + TITLE, STORY),
        (TITLE + " - 架空ニュース", STORY + "（架空通信より配信）"),
        (TITLE.replace("、", "　"), "<p>" + STORY.replace("。", "．</p><p>").replace("、", "，")),
        (TITLE, STORY.removesuffix("専門医は選択肢が増えると話している。")),
    ],
)
def test_a_syndicated_story_is_a_copy(title, body):
    assert collapse(card(TITLE, STORY), card(title, body))


def test_two_sources_may_each_add_their_own_credit():
    one = card(TITLE, STORY + "（東通信）", source="east")
    assert collapse(one, card(TITLE, STORY + "（西新聞）", source="west"))
    assert not collapse(one, card(TITLE, STORY + "（西新聞）", source="east"))


@pytest.mark.parametrize(
    "diseases",
    [
        ("糖尿病", "喘息"),
        ("1型糖尿病", "2型糖尿病"),
        ("小細胞肺がん", "非小細胞肺がん"),
        ("ぜんそく", "うつ"),
        ("ファブリー病", "ゴーシェ病"),
        ("HER2+", "HER2-"),
        ("small cell cancer", "non-small cell cancer"),
    ],
)
@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("{} Webセミナー", NOTICE),
        ("【{}】Webセミナー", NOTICE.format("診療")),
        ("Webセミナー", NOTICE),
        ("Webセミナー", NOTICE.format("診療") + "対象疾患：{}"),
        ("Webセミナー", "".join(f"これは{n}番目の長い注意事項です。" for n in range(500)) + "{}。"),
    ],
    ids=["both", "title", "body", "last line", "very long"],
)
def test_notices_that_differ_in_the_disease_are_not_copies(diseases, title, body):
    one, other = (card(title.format(each), body.format(each), source="a") for each in diseases)
    assert not collapse(one, other)


def test_a_quotation_is_not_a_copy_of_the_article_that_holds_it():
    assert not collapse(card(TITLE, STORY), card(TITLE, STORY + NOTICE))


@pytest.mark.parametrize("text", ["🙂", "休診のお知らせ"])
def test_articles_of_a_few_words_are_not_copies(text):
    assert not collapse(card(text, text), card(text, text))


def test_a_signature_does_not_depend_on_its_batch():
    fields = [clean(text) for text in ("", "", TITLE, STORY, "。", "", "Title", NOTICE)]
    alone = [signatures(Passages.of(fields[i : i + 2]))[0] for i in range(0, len(fields), 2)]
    assert signatures(Passages.of(fields)) == alone
