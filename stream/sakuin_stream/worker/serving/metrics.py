"""What a worker measures: for Prometheus, and a short history for the console."""

import time
from collections import Counter as Tally
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from aiokafka import TopicPartition
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector

from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.transport.batch import Batch

HISTORY_SAMPLES = 900
UNKNOWN_SHARE_ARTICLES = 1_000
LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


@dataclass(frozen=True, slots=True)
class Sample:
    """One worker at one moment. Lag is in records, and the rest are totals since its start."""

    at: float
    lag: int
    articles: int
    clicks: int
    listings: int
    rejects: int


class Metrics:
    def __init__(self, generation: Generation) -> None:
        self.registry = registry = CollectorRegistry()
        self.history: deque[Sample] = deque(maxlen=HISTORY_SAMPLES)
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"sakuin_{name}", text, labels, registry=registry)

        def gauge(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(f"sakuin_{name}", text, labels, registry=registry)

        info = Info("sakuin_generation", "The model and generation in use.", registry=registry)
        info.info({"model": generation.model, "generation": generation.name})
        self.latency = Histogram(
            "sakuin_latency_seconds",
            "From the routing of an article until Kafka has a listing that it changed.",
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )
        self.failures = counter("lane_failures", "Lanes restarted from their last commit.")
        self.articles = gauge("index_articles", "Articles in this worker's shards.")
        self.keywords = gauge("keywords", "Live keywords.")
        self.active = gauge("active", "1 if this worker's generation publishes, 0 on standby.")
        self._lag = gauge("lag_records", "Offsets not yet processed.", "topic", "partition")
        self._unknown = gauge("unknown_word_share", "Of recent text. Retrain when it rises.")
        self._unknown_mean, self._unknown_weight = 0.0, 0
        self._read = counter("records_read", "Records processed.", "topic")
        topics = generation.topics
        self._sent = {
            topics.listings: counter("listings_published", "Listings published or removed."),
            topics.tags: counter("tags_published", "Articles' tags published or removed."),
            topics.rejects: counter("rejects", "Records sent to the rejects topic."),
        }
        self._sampled = generation.versions, topics.clicks, topics.listings, topics.rejects
        self._totals = Tally[str]()

    def count_read(self, batch: Batch) -> None:
        self._read.labels(batch.partition.topic).inc(len(batch.records))
        self._totals[batch.partition.topic] += len(batch.records)

    def count_sent(self, messages: Sequence[Message]) -> None:
        for topic, count in Tally(message.topic for message in messages).items():
            if topic in self._sent:
                self._sent[topic].inc(count)
                self._totals[topic] += count

    def note_unknown_share(self, share: float, articles: int) -> None:
        """Keep a running mean over about the last thousand articles."""
        if articles:
            self._unknown_weight = min(self._unknown_weight, UNKNOWN_SHARE_ARTICLES) + articles
            self._unknown_mean += (share - self._unknown_mean) * articles / self._unknown_weight
            self._unknown.set(self._unknown_mean)

    def sample(self, lags: Mapping[TopicPartition, int]) -> None:
        self._lag.clear()
        for partition, lag in lags.items():
            self._lag.labels(*partition).set(lag)
        totals = (self._totals[topic] for topic in self._sampled)
        self.history.append(Sample(time.time(), sum(lags.values()), *totals))
