import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sakuin

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder beside the checkout that holds public data sets, which are never committed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no real data in {folder}")
    return folder


@pytest.fixture(scope="session")
def sample():
    from sakuin_stream.demo.sample import make_sample

    return make_sample()


@pytest.fixture(scope="session")
def model(sample):
    return sakuin.train(sample.articles, sample.keywords, sample.clicks)


@pytest.fixture(scope="session")
def model_dir(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "sample"
    model.save(folder)
    return folder
