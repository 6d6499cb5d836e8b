import os
import shutil
import subprocess

import orjson
import pytest

from tests.kafka.workers import WorkerProcess


@pytest.fixture
def kcat(broker):
    if not shutil.which("kcat") and not os.environ.get("CI"):
        pytest.skip("kcat is not installed")

    def run(*arguments, lines=None):
        command = ["kcat", "-b", broker.address, *arguments]
        done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_kcat_feeds_and_reads_the_topics(kcat, cluster, model_dir, tmp_path):
    topics = cluster.topics

    def page():
        records = kcat("-C", "-t", topics.listings, "-e", "-q", "-K", "\t").splitlines()
        listing = orjson.loads(dict(record.split("\t") for record in records)["ゼブラ"])
        return sorted(item["id"] for item in listing["items"] if item["reason"] == "mention")

    kcat("-P", "-t", topics.keywords, "-K:", lines='ゼブラ:{"keyword": "ゼブラ"}\n')
    articles = (
        '{"id": 1, "title": "ゼブラの群れ"}\n{"id": 2, "title": "動物園のゼブラ"}\nnot json\n'
    )
    kcat("-P", "-t", topics.articles, "-z", "zstd", lines=articles)
    with WorkerProcess(cluster, model_dir, tmp_path / "state", "--min-score", 0) as worker:
        worker.wait_caught_up()
        assert page() == ["1", "2"]
        assert "ゼブラ" in kcat("-C", "-t", topics.tags, "-e", "-q")
        assert len(kcat("-C", "-t", topics.rejects, "-e", "-q", "-f", "%o\n").split()) == 1

        kcat("-P", "-t", topics.articles, "-K:", "-Z", lines="1:\n")
        worker.wait_caught_up()
        assert page() == ["2"]
