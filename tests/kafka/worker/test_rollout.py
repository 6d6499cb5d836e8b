"""Changing the model under a running site, and changing it back."""

from itertools import groupby

import orjson
import pytest

from sakuin import train
from tests.kafka.commands import on, sakuin
from tests.kafka.worker.story import history
from tests.kafka.worker.topics import find_topics
from tests.kafka.workers import until


@pytest.fixture(scope="module")
def newer(sample, tmp_path_factory):
    """A model from less text, with a keyword fewer."""
    model = train(list(sample.articles)[::3], list(sample.keywords)[1:])
    model.save(folder := tmp_path_factory.mktemp("newer") / "model")
    return model, folder


def models_of(values):
    return [
        model for model, _ in groupby(value and orjson.loads(value)["model"] for value in values)
    ]


def test_rollout_and_roll_back(cluster, story, start, sample, model, model_dir, newer):
    story.tell(cluster, 300)
    old = start("old").wait_caught_up()
    refusal = sakuin("rollout", *on(cluster), "--model", newer[1], check=False)
    assert "No worker is running" in refusal.stderr

    before = history(cluster, "listings")
    new = start("new", command="rollout", model_dir=newer[1]).wait_ready().wait_caught_up()
    story.check(cluster, *newer)
    for keyword, values in history(cluster, "listings").items():
        assert len(values) == len(before[keyword]) + 1  # straight to the whole new page
    assert (old.metric("sakuin_active"), new.metric("sakuin_active")) == (0, 1)

    story.tell(cluster)
    new.wait_caught_up()
    story.check(cluster, *newer)
    sakuin("rollout", *on(cluster), "--model", model_dir)
    story.check(cluster)
    pages, dropped = history(cluster, "listings"), sample.keywords[0].keyword
    assert models_of(pages[dropped]) == [model.id, None, model.id]
    for keyword in newer[0].keywords:
        assert models_of(pages[keyword.keyword]) == [model.id, newer[0].id, model.id]


def test_another_model_waits_until_the_first_is_gone(cluster, story, start, newer):
    story.tell(cluster)
    old = start("old").wait_caught_up()
    new = start("new", model_dir=newer[1]).wait_ready()
    story.tell(cluster)
    old.wait_caught_up()
    story.check(cluster)

    assert old.stop() == 0
    new.wait_for("Generation activated")
    new.wait_caught_up()
    story.check(cluster, *newer)

    # A third generation retires the first. The second is kept for a roll-back.
    assert new.stop() == 0
    third = start("new", "--half-life", "off")
    assert len(third.wait_for("Deleted the topics")["topics"]) == 1
    until(lambda: len(find_topics(cluster, "*.matches")) == 2)
