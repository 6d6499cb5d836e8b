"""Records from other people's producers: librdkafka itself, keyed and packed in every way."""

import random
import time
from dataclasses import replace

from confluent_kafka import Producer

from sakuin.events import Article, Click, to_json
from sakuin_stream.kafka import Topics, TopicSpec, ensure_topics
from tests.kafka.worker.story import listed_ids, rejects
from tests.kafka.worker.topics import configure

CODECS = "none", "gzip", "snappy", "lz4", "zstd"
PARTITIONERS = "murmur2_random", "consistent_random", "random"  # Java's, librdkafka's, none


def test_any_key_partitioner_codec_or_transaction(cluster, connection, story, start):
    topics, dice = Topics(f"{cluster.topics.prefix}-own"), random.Random(0)
    cluster = replace(cluster, topics=topics)
    ensure_topics(connection, [TopicSpec(topics.articles, "delete", 5)])
    worker = start(cluster=cluster).wait_ready()

    def producer(**settings):
        return Producer({"bootstrap.servers": connection.broker, "log_level": 3, **settings})

    def write(client, articles):
        for article in articles:
            key = dice.choice([article.id, None, str(dice.random())])
            client.produce(topics.articles, to_json(article), key)
        assert client.flush(120) == 0

    page = story.model.keywords[0].keyword
    clicks = [Click(f"u{n}", f"id{n % 8}", keyword=page, position=1) for n in range(100)]
    story.send(cluster, clicks=clicks)
    worker.wait_caught_up()

    versions = [story.article(f"id{dice.randrange(60)}") for _ in range(300)]
    versions += [replace(story.article(f"id{n}"), deleted=True) for n in range(50, 60)]
    dice.shuffle(versions)
    story.note(articles=versions)
    kinds = [(codec, partitioner) for codec in CODECS for partitioner in PARTITIONERS]
    for turn, (codec, partitioner) in enumerate(kinds):
        client = producer(**{"compression.type": codec, "partitioner": partitioner})
        write(client, versions[turn :: len(kinds)])

    for codec in CODECS[1:]:  # the broker packs them again, as a Java producer would have
        with configure(cluster, "articles", {"compression.type": codec}):
            write(producer(), articles := [story.article() for _ in range(10)])
            story.note(articles=articles)

    client = producer(**{"transactional.id": topics.prefix})
    client.init_transactions(120)
    for turn in range(4):
        articles = [story.article(f"id{dice.randrange(50)}") for _ in range(20)]
        client.begin_transaction()
        write(client, articles)
        if turn % 2:
            client.abort_transaction(120)
        else:
            client.commit_transaction(120)
            story.note(articles=articles)
    worker.wait_caught_up()

    gone, client = min(listed_ids(cluster)), producer()
    client.produce(topics.articles, None, gone, timestamp=int(1000 * time.time()) + 1)
    assert client.flush(120) == 0
    story.note(articles=[Article(gone, deleted=True)])
    worker.wait_caught_up()
    assert gone not in listed_ids(cluster)
    story.check(cluster)
    assert not rejects(cluster)
