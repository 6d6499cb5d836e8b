"""What text search gets wrong, on new articles that have no clicks and that no model has seen."""

import pytest

import sakuin
from sakuin.arrays import cosines
from sakuin_stream.demo.cases import find


@pytest.fixture(scope="module")
def model_without_clicks(sample):
    return sakuin.train(sample.articles, sample.keywords)


def indexed(model, sample):
    indexer = sakuin.Indexer(model)
    indexer.add(sample.articles + sample.new_articles)
    return indexer


@pytest.fixture(scope="module")
def indexer(model, sample):
    with indexed(model, sample) as indexer:
        yield indexer


def page(indexer, keyword):
    return {item.id: item for item in indexer.listing(keyword).items}


@pytest.mark.parametrize(("own", "other"), [("糖尿病", "喘息"), ("喘息", "糖尿病")])
def test_a_notice_is_on_its_own_diseases_page_and_its_twin_is_not(sample, indexer, own, other):
    (notice,), (twin,) = (find(sample.new_articles, "webinar", name) for name in (own, other))
    listed = page(indexer, own)
    assert notice.id in listed
    assert {article.id for article in find(sample.articles, "explainer", own)} <= listed.keys()
    assert twin.id not in listed


def test_a_notice_is_nearer_to_its_diseases_explainers_than_to_its_twin(sample, model):
    (notice,), twin = (find(sample.new_articles, "webinar", name) for name in ("糖尿病", "喘息"))
    explainers = find(sample.articles, "explainer", "糖尿病")
    *to_explainers, to_twin = model.relatedness(
        model.encode([notice]), model.encode(explainers + twin)
    )
    assert min(to_explainers) > to_twin


@pytest.mark.parametrize(
    ("drug", "disease"),
    [("オプジーボ", "肺がん"), ("デュピクセント", "アトピー性皮膚炎"), ("エンレスト", "心不全")],
)
def test_readers_take_a_drug_to_its_disease_and_to_no_other(sample, indexer, drug, disease):
    (article,) = find(sample.new_articles, "handling", drug)
    diseases = [keyword.keyword for keyword in sample.keywords if keyword.type == "disease"]
    assert [name for name in diseases if article.id in page(indexer, name)] == [disease]
    assert page(indexer, disease)[article.id].reason == "similar"


def test_the_link_goes_without_clicks(sample, model_without_clicks):
    on_drug = {a.id for a in find(sample.articles + sample.new_articles, "handling", "オプジーボ")}
    with indexed(model_without_clicks, sample) as indexer:
        assert on_drug <= page(indexer, "オプジーボ").keys()
        assert not on_drug & page(indexer, "肺がん").keys()


def launch_and_others(model, sample):
    """A new 糖尿病 launch, the earlier ones, and the mechanism studies."""
    groups = (
        find(sample.new_articles, "launch", "糖尿病"),
        find(sample.articles, "launch", "糖尿病"),
        find(sample.articles, "mechanism", "糖尿病"),
    )
    return map(model.encode, groups)


def test_a_launch_is_more_related_to_launches_than_to_mechanism_studies(sample, model):
    launch, launches, studies = launch_and_others(model, sample)
    assert model.relatedness(launch, launches).min() > model.relatedness(launch, studies).max()


def test_readers_move_a_launch_away_from_the_studies(sample, model, model_without_clicks):
    def gap(model):
        """In cosines, since each model's reranker has a scale of its own."""
        launch, launches, studies = (each.vectors for each in launch_and_others(model, sample))
        return cosines(launch, launches).mean() - cosines(launch, studies).mean()

    assert gap(model) > gap(model_without_clicks)
