from dataclasses import replace
from pathlib import Path

import pytest

from sakuin.errors import ConfigError
from sakuin.events import Article
from sakuin_stream.demo.site import claim_folder, hold_back


def test_the_newest_articles_are_held_back_with_their_clicks(sample):
    site = hold_back(sample.articles[::-1], sample.keywords, sample.clicks)
    assert site.new_articles == sample.articles[-33:]
    assert {click.item_id for click in site.new_clicks} == {a.id for a in site.new_articles}
    assert len(site.clicks) + len(site.new_clicks) == len(sample.clicks)


@pytest.mark.parametrize(("total", "held"), [(3, 0), (50, 0), (52, 2), (100, 10), (900, 50)])
def test_enough_is_kept_to_train_on(total, held):
    articles = [Article(str(number)) for number in range(total)]
    site = hold_back(articles, [], [])
    assert (site.articles, site.new_articles) == (
        articles[: total - held],
        articles[total - held :],
    )


def test_an_articles_versions_stay_together_and_in_order(sample):
    newest = sample.articles[-1]
    versions = [replace(newest, title="first"), newest, Article(newest.id, deleted=True)]
    site = hold_back(sample.articles[:-1] + versions, [], [])
    assert site.new_articles[-3:] == versions


def test_a_folder_in_use_is_never_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (claim_folder(None) / "articles.jsonl").touch()
    Path("sakuin-demo-2").touch()
    assert claim_folder(None) == Path("sakuin-demo-3")
    assert claim_folder(Path("sakuin-demo-3")) == Path("sakuin-demo-3")
    for taken in "sakuin-demo", "sakuin-demo-2":
        with pytest.raises(ConfigError, match="new or empty"):
            claim_folder(Path(taken))
