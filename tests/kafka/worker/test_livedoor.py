"""Real articles, through the commands alone."""

from dataclasses import replace

from sakuin_stream.kafka import Topics
from tests.benchmarks import corpus
from tests.kafka.commands import on, sakuin
from tests.kafka.workers import WorkerProcess


def test_livedoor_through_kafka_equals_the_file_backfill(shared_data, cluster, tmp_path):
    cluster = replace(cluster, topics=Topics(f"{cluster.topics.prefix}-4"), partitions=4)
    articles, real = shared_data / "data/livedoor/articles.jsonl.gz", corpus.load("livedoor")
    words = corpus.choose_keywords(real[::10], 150)
    training = corpus.write_lines(tmp_path / "training.jsonl", real[::20])
    known = corpus.write_keywords(tmp_path / "known.txt", words[:100])
    later = corpus.write_keywords(tmp_path / "later.txt", words[100:])
    clicks = corpus.synthetic_clicks([each["id"] for each in real], 20_000, words[:5])
    events = "--articles", articles, "--clicks", corpus.write_lines(tmp_path / "c.jsonl", clicks)
    model, out = tmp_path / "model", tmp_path / "listings.jsonl"

    sakuin("train", "--articles", training, "--keywords", known, "--out", model)
    with WorkerProcess(cluster, model, tmp_path / "state") as worker:
        worker.wait_ready()
        sakuin("send", *on(cluster), *events)
        sakuin("send", *on(cluster), "--keywords", later)
        sakuin("backfill", "--model", model, *events, "--keywords", later, "--out", out)
        worker.wait_caught_up()
        assert worker.metric("sakuin_index_articles") == len(real)
    assert sakuin("listings", *on(cluster)).stdout == out.read_text("utf-8")
    assert out.read_text("utf-8").count('"score"') > 5_000
