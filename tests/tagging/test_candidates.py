import pytest

from sakuin.tagging.candidates import candidates


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "We propose a novel neural network for designing digital filters.",
            ["neural network", "digital filters"],
        ),
        (
            "Statins lower risk, and the trial supports this claim",
            ["Statins", "risk", "trial", "claim"],
        ),
        (
            "A randomised trial of COVID-19 vaccines was stopped",
            ["randomised trial", "COVID-19 vaccines"],
        ),
        ("非小細胞肺がんの一次治療について今日話した", ["非小細胞肺がん", "一次治療"]),
        (
            "ギラン・バレー症候群とCOVID-19、Android 4.0を3回",
            ["ギラン・バレー症候群", "COVID-19", "Android 4.0"],
        ),
        ("", []),
        ("😀 ... 123", []),
    ],
)
def test_noun_phrases(text, phrases):
    assert [candidate.text for candidate in candidates(text)] == phrases


def test_forms_of_a_phrase_are_one_candidate():
    found = candidates("Lung cancers and asthma, or lung cancer.\n肺がんと肺癌")
    assert [(c.text, c.count, c.first) for c in found] == [
        ("Lung cancers", 2, 0),
        ("asthma", 1, 1),
        ("肺がん", 2, 3),
    ]


def test_text_past_sudachis_limit_is_read():
    assert [candidate.text for candidate in candidates("喘息と" * 100_000)] == ["喘息"]
