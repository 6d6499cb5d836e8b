"""The mention rule, one kind of case at a time.

In the tables, a line is `keyword | text that mentions it | ... | !text that does not`.
"""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.events import Article, Keyword
from sakuin.text import MentionFinder, train_analyzer

ANALYZER = train_analyzer([])

KINDS = {
    "width and case": """
        iPS細胞 | ＩＰＳ細胞の研究 | ips細胞
        ＢＣＧ | BCG接種
        ペニシリン | ﾍﾟﾆｼﾘﾝを使う | ヘ\u309aニシリン | ヘ゜ニシリン
        Sjögren syndrome | Sjogren's syndrome | SJÖGREN SYNDROME | Sjo\u0308gren syndrome
        Opdivo | Opdivo™ was given | Opdivo® | Opdivo¹
        長崎 | ⻑崎の医師
    """,
    "kana and kanji": """
        喘息 | ぜんそくがある子 | ぜん息の発作 | 小児ゼンソク
        ぜんそく | 喘息の薬 | 気管支喘息
        うつ病 | 鬱病の診断 | ウツ病 | 産後うつ病
        うつ | 鬱の症状 | うつになった | 産後うつが増えた | !風邪がうつる | !うつくしい景色
        癌 | がんの治療 | ガンを防ぐ | 胃がんが見つかる | 肺癌 | 抗がん剤 | !がんばれ | !ガンダム
        がん | 乳癌の手術 | 大腸ガン | 発がん性物質 | がん患者 | 子どもががんになった | がん
        がん | !がんこな父 | !めがんこ | !マシンガン | !スプレーガン | !頭ががんがんする
        がん | !ゆがんだ顔
        ガン | がんの検診 | 癌検診 | !オルガンを弾く | !スローガン | !ガンガン進む
        がん | 発癌 | !しゃがんで | !がんもどき | !ガンマ線
        すい臓がん | 膵臓癌の予後 | 膵臓がん | すい臓ガン
        前立腺癌 | 前立腺がんの検出 | 前立腺ガン
        胆管がん | 胆管癌
        がん検診 | 癌検診の案内 | 肺がん検診 | 乳ガン検診
        タンパク質 | たんぱく質をとる | 蛋白質
        骨粗鬆症 | 骨粗しょう症の予防
        子ども | 子供の熱 | こどもの日
        めまい | 眩暈がする | 目眩
        てんかん | 癲癇の発作
        風邪 | かぜをひいた | カゼ薬 | !風が強い
        猫 | ねこを飼う | ネコの餌 | 子猫
        障害者 | 障がい者の雇用 | 障碍者
        引っ越し | 引越しの準備 | 引越業者
        糖尿病 | とうにょうびょうとは
        じんましん | 蕁麻疹が出た
        蕁麻疹 | じんましんが出た | ジンマシン
        花粉症 | かふんしょうの薬
        湿疹 | !失神した
        鯛 | !早く食べたい | !タイヤ
        胃 | 胃が痛い | 胃がんの原因 | !いい天気
        機械 | !機会がある
    """,
    "old and variant kanji": """
        医学 | 醫學の歴史
        頚椎症 | 頸椎症の手術
        高橋 | 髙橋さん
        網膜剥離 | 網膜剝離
        慶應義塾 | 慶応義塾大学
        国立がん研究センター | 國立癌研究センタ
    """,
    "katakana": """
        コンピューター | コンピュータを使う | コンピュ－ターを使う | コンピュ－タ－
        サーバ | サーバーの障害
        ベンチレーター | ベンチレータを外す
        ニボルマブ | にぼるまぶ
        バイオリン | ヴァイオリンの音
        フォン・ヴィレブランド病 | フォンビレブランド病 | フォン＝ヴィレブランド病
        リューマチ | 関節リウマチの薬
        ウェブ | ウエブで見る
        ダイヤモンド | ダイアモンド
        ビル | 高いビル | !ビールを飲む | !ビルマ
        ビール | 生ビール | !高いビル
        バッタ | !バッターが打つ
        カラー | !カラの箱
    """,
    "numerals": """
        II型糖尿病 | 2型糖尿病 | 二型糖尿病 | ⅱ型糖尿病 | !III型糖尿病 | !I型糖尿病
        1型糖尿病 | Ⅰ型糖尿病 | 一型糖尿病 | ①1型糖尿病 | !II型糖尿病 | !11型糖尿病 | !十一型糖尿病
        5型 | !1.5型 | !15型 | !IV型
        ステージ4 | ステージIVの患者 | ステージ Ⅳ | !ステージ40 | !ステージIII
        第3相試験 | 第III相試験 | 第三相試験 | !第2相試験
        type 2 diabetes | Type II diabetes | type-2 diabetes | type two diabetes | type2 diabetes
        type 2 diabetes | !type III diabetes | !type 22 diabetes
        type I collagen | type 1 collagen | !type II collagen
        アンジオテンシンII | アンジオテンシン2 | アンジオテンシンⅡ受容体 | !アンジオテンシンIII
        X線 | Ｘ線写真 | !10線
    """,
    "listed compounds": """
        脳 | 脳波を測る | 大脳の働き | !日米首脳が会談 | !首脳会談 | !洗脳された
        脈 | 動脈が詰まる | !人脈を築く
        リスク | ハイリスクな妊娠 | ハイリスク群 | ローリスクの投資 | !アスタリスク
        ボール | !ハイボールを飲む
    """,
    "negation": """
        ホジキンリンパ腫 | 古典的ホジキンリンパ腫 | !非ホジキンリンパ腫
        アルコール性脂肪肝 | !非アルコール性脂肪肝
        脂肪肝 | 非アルコール性脂肪肝
        ST上昇型 | !非ST上昇型心筋梗塞
        安定狭心症 | !不安定狭心症
        京都 | 是非京都へ
        small cell lung cancer | !non-small cell lung cancer | !Non small-cell lung cancer
        small cell lung cancer | Lebanon small cell lung cancer registry
        lung cancer | non-small cell lung cancer
    """,
    "another number or letter": """
        B型肝炎 | Ｂ型肝炎ウイルス | 慢性B型肝炎 | !AB型肝炎 | !A型肝炎
        肝炎 | C型肝炎
        ビタミンB | ビタミンB群 | !ビタミンB12 | !ビタミンC
        ビタミンB1 | !ビタミンB12
        IL-1 | IL1の阻害 | IL-1 levels | !IL-17 | !IL-1.5
        HbA1c | HbA1c7.0%未満
        BMI | BMI25以上
        SGLT | !SGLT2阻害薬
        HbA1 | !HbA1c
        CD4 | CD4+ cells | !CD40 | !CD8
        H1N1 | !H5N1
        Windows | Windows7を入れる
        iPhone 4 | iPhone4の発売 | !iPhone 4S | !iPhone 5
        GHz | 1.5GHzのCPU
        vitamin A | Vitamin A deficiency | !one vitamin a day | !vitamin D
        C | written in C. | !written in C++ | !c
        C++ | modern C++ code | !plain C code
        インターフェロンα | インターフェロンアルファ | インターフェロン-α | !インターフェロンβ
    """,
    "compounds and chance overlaps": """
        京都 | 京都大学の研究 | 京都市 | !東京都内 | !東京都庁
        ウイルス | ノロウイルスの流行 | 新型コロナウイルス | アデノウイルス | ウイルス性肝炎
        ワクチン | インフルエンザワクチン | ワクチン接種
        肺 | 肺炎になる | 肺がん | 肺の病気
        血圧 | 高血圧の治療 | 血圧計
        大学 | 東京大学 | 大学院 | 大学病院
        インド | インド料理 | !インドネシア | !インドア派 | !ウインドウ
        タイ | タイ料理 | !タイヤ | !ネクタイ | !タイトル | !行きたい
        パン | 食パン | パンを焼く | !ジャパン | !パンダ | !パンフレット
        大阪 | 東大阪市 | 新大阪駅
        うつ病 | 躁うつ病
        肝 | 肝炎 | 肝がん | !肝心な話
        血圧 | !出血圧迫
        神経 | 視神経 | !精神経済
        リン | リン酸 | !インスリン | !リンパ
        マーク | トレードマーク | !デンマーク
        ディズニー | ディズニーランドホテル
        アイス | !アイスランド
        リスク | 感染リスク | !アスタリスク
        ステロイド | ステロイド薬 | !アステロイド
        スター | !ポスター | !スタート | !モンスター
        本 | 本を読む | !日本の夏 | !本当の話 | !基本
        目 | 目が痛い | !目的 | !目立つ | !注目
        熱 | 熱が出た | !熱い湯
        人参 | !外国人参政権
        日本 | 日本人 | !翌日本社に行く
        大人 | 大人の喘息 | !大人しい犬
        会社 | !社会社説
        中国 | 中国人 | !途中国道に出る
        結核 | 肺結核 | !凍結核実験
        cancer | anti-cancer drugs | !precancerous
        art | !a party | !particle
    """,
    "acronyms": """
        WHO | the WHO said | ＷＨＯは | !those who smoke | !Who knows
        ALL | children with ALL | B-ALL | !All children | !VACCINES FOR ALL CHILDREN
        ALL patients | !all patients | ALL Patients
        PET | a PET scan | !my pet | !Pet owners
        AIDS | HIV/AIDS | !Hearing Aids | !first aid
        MS | relapsing MS | !20 ms | !Ms Tanaka
        US | the U.S. market | !tell us
        DNA | dna repair | Dna
        MRI | two MRIs | an mri
        COVID | long covid
        SMART | !smart phones
        PET検査 | pet検査
        dna | DNA repair
        aid | !AIDS | foreign aid
    """,
    "inflection": """
        vaccine | Vaccines work | the vaccine's effect | !vaccination
        antibodies | an antibody
        therapy | new therapies | !therapist
        child | children | !childish
        mouse | in mice
        diagnosis | two diagnoses
        bacterium | gut bacteria
        virus | viruses
        screen | screened | screening
        smoking | he smoked
        car | cars | !caring | !cared | !card
        organ | organs | !organization | !organic
        university | universities | !universe
        news | !a new day
        new | !the news
        genetics | !genetic
        hearing aid | hearing aids
        hearing aids | a hearing aid
        Parkinson's disease | Parkinson disease | Parkinson’s Disease | Parkinsons disease
        Crohn disease | Crohn's disease
        quality of life | qualities of life
        tumor | tumours
        leukaemia | leukemia
    """,
    "invisible characters": """
        高血圧 | 高\u200d血\u2060圧 | 高血\ufeff圧 | 高\u00ad血圧 | 高\x00血圧 | 高\u202a血圧
        葛飾区 | 葛\U000e0100飾区 | 葛\ufe00飾区
        insulin | insu\u00adlin | in\u200bsulin | !insulin\u200boma
        喘息 | 😀喘息\ud83dの話
    """,
    "hyphens and spaces": """
        COVID-19 | COVID19 | COVID 19 | COVID‑19 | COVID–19 | COVID−19 | !COVID-190
        COVID-19 | COVIDー19 | ＣＯＶＩＤｰ１９
        Wi-Fi | WiFi | wi fi
        email | e-mail
        healthcare | health care
        health care | healthcare | health-care | health\u00a0care | health  care
        therapist | !the rapist
        lung cancer | lung\\ncancer | !lung\\n\\ncancer | !the lung. Cancer | !lung - cancer
        lung cancer | !lung, cancer | !lung\tcancer
        ギラン・バレー症候群 | ギランバレー症候群 | ギラン-バレー症候群 | ギラン バレー症候群
        山田太郎 | 山田\u3000太郎さん
        2型糖尿病 | 2 型糖尿病
        12 | !1-2
    """,
    "markup": """
        喘息 | 喘<b>息</b> | &#21912;&#x606F;の薬 | <ruby>喘息<rt>ぜんそく</rt></ruby> | <喘息>
        喘息 | <ruby>喘<rp>(</rp><rt>ぜん</rt><rp>)</rp>息<rt>そく</ruby>の薬 | x<y なら喘息 z>0
        喘息 | !<script>var a = "<b>喘息</b>"</script> | !<style>.喘息{}</style> | !<!-- 喘息 -->
        喘息 | !<img alt="喘息"> | !<a href="/喘息" title='a>喘息'>薬</a> | !<p>喘</p><p>息</p>
        喘息 | !<div hidden><div>a</div>喘息</div> | !<p style="display: none">喘息</p>
        喘息 | <div hidden>a</div>喘息 | <p aria-hidden="false" class="not hidden">喘息</p>
        喘息 | !<ruby>花粉<rt>喘息</rt></ruby> | !<head><title>喘息</title></head><p>花粉</p>
        R&D | R&amp;D spending | R&D
        asthma | <asthma> | a<b and asthma>c | !see https://example.com/asthma/ | asthma<sup>1</sup>
        lung cancer | lung&nbsp;cancer | lung <em>cancer</em> | !<td>lung</td><td>cancer</td>
        nbsp | !a&nbsp;b
    """,
}


def cases():
    for kind, table in KINDS.items():
        for line in table.strip().split("\n"):
            keyword, *texts = line.strip().split(" | ")
            for text in texts:
                body = text.removeprefix("!").replace("\\n", "\n")
                yield kind, keyword, body, not text.startswith("!")


CASES = list(cases())


def find(keywords, *articles):
    found = MentionFinder(keywords).find(ANALYZER.read(articles))
    columns = (found.article, found.keyword, found.in_title, found.in_body)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def mentions(keyword, text):
    return bool(find([Keyword(keyword)], Article("a", body=text)))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_case(kind):
    wrong = [c[1:] for c in CASES if c[0] == kind and mentions(c[1], c[2]) != c[3]]
    assert wrong == []


def test_the_shared_cases(shared_data):
    lines = (shared_data / "cases" / "mentions.jsonl").read_text(encoding="utf-8").splitlines()
    shared = [json.loads(line) for line in lines]
    assert shared
    assert [c for c in shared if mentions(c["keyword"], c["text"]) != c["mentioned"]] == []


def test_title_and_body_are_counted_apart():
    article = Article("a", "肺がんの検診", "肺癌と肺ガン。喘息も。")
    keywords = [Keyword("喘息"), Keyword("肺がん")]
    assert find(keywords, Article("empty"), article) == [(1, 0, 0, 1), (1, 1, 1, 2)]


def test_a_mention_does_not_span_title_and_body():
    assert find([Keyword("lung cancer")], Article("a", "lung", "cancer")) == []


def test_synonyms_count_once_where_they_overlap():
    keyword = Keyword("肺がん", synonyms=("非小細胞肺がん", "lung cancer"))
    assert find([keyword], Article("a", body="非小細胞肺がん (lung cancer)")) == [(0, 0, 0, 2)]


def test_keywords_with_nothing_to_match_are_never_mentioned():
    keywords = [Keyword("-"), Keyword("\u200b"), Keyword("喘息")]
    assert find(keywords, Article("a", body="- 喘息")) == [(0, 2, 0, 1)]
    assert find([], Article("a", body="喘息")) == []


def test_spans_point_into_the_text_as_given():
    text = "㈱\u200bﾆﾎﾞﾙﾏﾌﾞとヴァイオリン、Ⅱ型糖尿\u200b病\r\nLung  Cancers"
    keywords = ["ニボルマブ", "バイオリン", "2型糖尿病", "lung cancer"]
    spans = MentionFinder([Keyword(keyword) for keyword in keywords]).spans(text)
    assert [(span.keyword, text[span.start : span.end]) for span in spans] == [
        (0, "ﾆﾎﾞﾙﾏﾌﾞ"),
        (1, "ヴァイオリン"),
        (2, "Ⅱ型糖尿\u200b病"),
        (3, "Lung  Cancers"),
    ]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.sampled_from(CASES), min_size=1, max_size=12))
def test_neither_the_batch_nor_other_keywords_matter(chosen):
    keywords = [Keyword(case[1]) for case in chosen]
    articles = [Article("a", case[2], case[2]) for case in chosen]
    alone = [
        (a, k, *counts)
        for a, article in enumerate(articles)
        for k, keyword in enumerate(keywords)
        for _, _, *counts in find([keyword], article)
    ]
    assert find(keywords, *articles) == alone


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aAIs2 -'.ーがんンヴァ肺非型\u3099\u200b\n", max_size=8) | st.text(max_size=8))
def test_a_keyword_alone_is_a_mention_of_itself(keyword):
    text = " ".join(keyword.split())
    spans = MentionFinder([Keyword(text)]).spans(text)
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert spans or not any(map(str.isalnum, text))
