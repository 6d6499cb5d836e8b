import pytest

from sakuin import Article, Keyword
from sakuin.ranking.naming import Namer
from sakuin.text import Boilerplate, MentionFinder, train_analyzer

TEXT = "bacteria bacterial backbone metabolism metabolomics metal rna rnai 糖尿病 糖尿病性腎症"


@pytest.mark.parametrize(
    ("name", "kin"),
    [("bacteria", ["bacterial"]), ("metabolism", ["metabolomics"]), ("rna", []), ("糖尿病", [])],
)
def test_kin_are_the_latin_words_that_begin_like_a_keyword(name, kin):
    keywords = [Keyword(name)]
    articles = [Article(str(n), body=" ".join(TEXT.split()[n % 3 :]) + f" {n}") for n in range(6)]
    analyzer = train_analyzer(articles, keywords, Boilerplate())
    (naming,) = Namer(analyzer).namings(keywords, MentionFinder(keywords))
    assert [analyzer.labels[term] for term in naming.kin] == kin
