import time

import pytest
from confluent_kafka import Producer

from sakuin_stream.kafka import (
    GapError,
    TopicError,
    TopicReader,
    TopicSpec,
    admin_client,
    consumer_client,
    ensure_topics,
    read_to_end,
)
from tests.kafka.commands import delete_before, produce


def values(records):
    return [record.value for record in records]


def test_an_empty_topic_ends_at_once(connection, topics):
    assert values(read_to_end(connection, topics.articles)) == []


def test_a_missing_topic_is_named_and_not_created(connection, prefix):
    with pytest.raises(TopicError, match=f"no topic {prefix}"):
        values(read_to_end(connection, prefix))
    with admin_client(connection) as admin:
        assert prefix not in admin.list_topics()


def test_every_codec_is_read(broker, topics):
    codecs = ["none", "gzip", "snappy", "lz4", "zstd"]
    for codec in codecs:
        producer = Producer({"bootstrap.servers": broker.address, "compression.type": codec})
        producer.produce(topics.articles, codec.encode() * 1000, partition=0)
        producer.flush()
    assert values(read_to_end(broker.connection, topics.articles)) == [
        codec.encode() * 1000 for codec in codecs
    ]


def test_aborted_and_open_transactions_are_left_out(broker, topics):
    producer = Producer({"bootstrap.servers": broker.address, "transactional.id": topics.prefix})
    producer.init_transactions()
    abort, commit = producer.abort_transaction, producer.commit_transaction
    for value, end in [(b"a", abort), (b"b", commit), (b"c", abort), (b"d", lambda: None)]:
        producer.begin_transaction()
        producer.produce(topics.articles, value, partition=0)
        producer.flush()
        end()
    assert values(read_to_end(broker.connection, topics.articles)) == [b"b"]
    producer.abort_transaction()


def test_deleted_records_are_a_gap_only_if_they_are_wanted(connection, topics):
    produce(connection, topics.articles, [b"0", b"1", b"2"])
    delete_before(connection, topics.articles, 2)
    with pytest.raises(GapError, match=f"offsets 0 to 1 of {topics.articles}, partition 0"):
        values(read_to_end(connection, topics.articles))
    assert values(read_to_end(connection, topics.articles, start={0: 2})) == [b"2"]
    assert values(read_to_end(connection, topics.articles, allow_gaps=True)) == [b"2"]


def test_retention_that_overtakes_a_reader_is_a_gap(connection, topics):
    with consumer_client(connection) as consumer:
        reader = TopicReader(consumer, topics.articles)
        produce(connection, topics.articles, [b"0", b"1", b"2"])
        delete_before(connection, topics.articles, 2)
        with pytest.raises(GapError):
            values(reader.to_end())


def test_records_past_the_end_are_kept_for_the_next_read(connection, topics):
    with consumer_client(connection) as consumer:
        reader = TopicReader(consumer, topics.articles)
        produce(connection, topics.articles, [b"0"])
        ends = reader.ends()
        produce(connection, topics.articles, [b"1"])
        assert values(reader.to_end(ends)) == [b"0"]
        assert values(reader.to_end()) == [b"1"]


def test_compaction_is_no_gap(connection, prefix):
    eager = {"segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
    ensure_topics(connection, [TopicSpec(prefix, "compact", 1, eager)])
    for value in b"0", b"1", b"2":
        produce(connection, prefix, [value], key="same")
    while (kept := values(read_to_end(connection, prefix)))[0] == b"0":
        time.sleep(0.2)
    assert kept[-1] == b"2"
