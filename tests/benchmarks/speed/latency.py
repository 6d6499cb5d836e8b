"""The time from sending an article to reading it in a listing."""

import math
import threading
import time
from datetime import UTC, datetime
from itertools import cycle

import orjson
from confluent_kafka import OFFSET_END, Consumer, Producer, TopicPartition

RATE = 50
PATIENCE = 10  # seconds after the last article


def measure_latency(cluster, articles, keywords):
    """Seconds for each article; infinite for one that never showed.

    Each gets today's date and a keyword in its title, which earns it a place on that page. The
    clients are librdkafka's, so that the measuring takes little of the worker's CPU.
    """
    server = {"bootstrap.servers": cluster.connection.broker}
    consumer = Consumer(server | {"group.id": "latency", "enable.auto.commit": False})
    topic = cluster.topics.listings
    consumer.assign([TopicPartition(topic, n, OFFSET_END) for n in range(cluster.partitions)])
    producer = Producer(server | {"linger.ms": 0})
    producer.list_topics(cluster.topics.articles)
    consumer.poll(2)  # until both are connected
    awaited = {keyword.encode(): {} for keyword in keywords}
    waits = []

    def feed():
        start = time.perf_counter()
        for number, (article, keyword) in enumerate(zip(articles, cycle(keywords))):
            title, now = f"{keyword} {article['title']}", datetime.now(UTC)
            value = orjson.dumps(article | {"title": title, "published_at": now})
            due = start + number / RATE
            time.sleep(max(due - time.perf_counter(), 0))
            awaited[keyword.encode()][orjson.dumps(article["id"])] = due
            producer.produce(cluster.topics.articles, value, article["id"])
        producer.flush()

    feeder = threading.Thread(target=feed)
    feeder.start()
    deadline = time.perf_counter() + len(articles) / RATE + PATIENCE
    while len(waits) < len(articles) and time.perf_counter() < deadline:
        if (record := consumer.poll(0.1)) is not None and (ids := awaited.get(record.key())):
            now = time.perf_counter()
            waits += [now - ids.pop(each) for each in list(ids) if each in record.value()]
    feeder.join()
    consumer.close()
    return sorted(waits) + [math.inf] * (len(articles) - len(waits))
