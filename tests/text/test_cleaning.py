import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sakuin.text import keyword_key, visible_text
from sakuin.text.characters import fold, normalize_long, origins
from sakuin.text.folding import normalize

TRICKY = "aAé\u0301ｶﾞﾊﾟヴｳァｨー゛\u3099Ⅱ㈱™①…\u200b\ufe0f\r\n\x00\x07\ud83d頚İß각\u1100\u1161 "
TEXTS = st.text(st.sampled_from(TRICKY), max_size=8) | st.text(max_size=8)
QUICK = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<p>one</p><p>two</p>", "one\n\n\n\ntwo"),
        ("a<br>b<BR />c", "a\nb\nc"),
        ("<b>p<0.05</b> and q>1", "p<0.05 and q>1"),
        ("if a<b and c>d", "if a<b and c>d"),
        ("the <script> element", "the <script> element"),
        ("<速報> <user@example.com>", "<速報> <user@example.com>"),
        (
            "&lt;p&gt; &amp;amp; &#x1F600; &unknown; cats&parasites",
            "<p> &amp; 😀 &unknown; cats&parasites",
        ),
        ("&#99999999999999999999;", "\ufffd999999999999;"),
        ("<!DOCTYPE html><html><head><meta charset=utf-8><body>text", "text"),
        ("<![CDATA[<b>text</b>]]>", "text"),
        ("<o:p>from Word</o:p>", "from Word"),
        ("<p>seen<script>never closed", "seen"),
        ("<p hidden>unseen<p>seen", "seen"),
        ("<template><p>unseen</p></template>seen", "seen"),
    ],
)
def test_visible_text(markup, seen):
    assert visible_text(markup) == seen


@pytest.mark.parametrize(
    "same",
    [
        ("COVID-19", "ＣＯＶＩＤ－１９", "covid‑19", " Covid-19\u200b"),
        ("lung cancer", "Lung\u3000 Cancer", "lung\ncancer"),
        ("ニボルマブ", "ﾆﾎﾞﾙﾏﾌﾞ"),
        ("子宮頸がん", "子宮頚がん"),
    ],
)
def test_keywords_that_fold_alike_have_one_key(same):
    assert len({keyword_key(keyword) for keyword in same}) == 1


def test_different_keywords_keep_their_keys():
    keywords = ["1型糖尿病", "2型糖尿病", "ビル", "ビール", "C", "C++", "C#", "パン", "バン"]
    assert len({keyword_key(keyword) for keyword in keywords}) == len(keywords)


def test_keyword_key_loads_nothing_heavy():
    code = "import sys; from sakuin.text import keyword_key; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@QUICK
@given(TEXTS)
def test_a_key_is_its_own_key(text):
    assert keyword_key(keyword_key(text)) == keyword_key(text)


@QUICK
@given(TEXTS)
def test_both_ways_of_normalising_agree(text):
    assert normalize_long(text) == normalize(text)


@QUICK
@given(TEXTS)
def test_every_normalised_character_has_a_place_in_the_original(text):
    normal = normalize_long(text)
    assert len(origins(text)) == len(normal) == len(fold(normal))
    assert origins(text) == sorted(origins(text))
