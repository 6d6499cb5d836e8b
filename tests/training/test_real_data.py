"""Listing quality on real text, judged on a split of the training part."""

import subprocess
import sys

import pytest

import sakuin
from tests.benchmarks.ablations import scores_of
from tests.benchmarks.dev_tasks import dev_task


@pytest.mark.parametrize(("name", "least"), [("livedoor", 0.72), ("citeulike-a", 0.47)])
def test_listings_keep_their_quality(shared_data, tmp_path, name, least):
    tool, data = shared_data / "tools" / "listing_task.py", shared_data / "data" / name
    subprocess.run([sys.executable, tool, "prepare", data, tmp_path], check=True)
    task = dev_task(tmp_path)
    model = sakuin.train(task.train, task.keywords, task.clicks)
    assert task.ndcg(scores_of(model, task)) > least
