import pytest

from sakuin.evaluation import evaluate


@pytest.fixture(scope="session")
def evaluation(sample):
    return evaluate(sample.articles, sample.keywords, sample.clicks)
