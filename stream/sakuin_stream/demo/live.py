"""Feeding the new records to Kafka one article at a time, and following the pages."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sakuin.events import Article, Click, message_key, parse_listing, to_json
from sakuin_stream.demo.board import Board
from sakuin_stream.demo.site import Site
from sakuin_stream.demo.worker import ChildWorker
from sakuin_stream.kafka import Record, TopicReader, consumer_client, producer_client


@dataclass(frozen=True, slots=True)
class Feed:
    """Each method that takes time yields often, so that its caller can redraw."""

    board: Board
    worker: ChildWorker
    producer: Any
    pages: TopicReader

    def play(self, site: Site, seconds_each: float) -> Iterator[None]:
        """An article, and a moment later its readers' clicks."""
        topics = self.worker.cluster.topics
        clicks: defaultdict[str, list[Click]] = defaultdict(list)
        for click in site.new_clicks:
            clicks[click.item_id].append(click)
        for article in site.new_articles:
            self.board.arrive(article)
            self._send(topics.articles, [article])
            yield from self.follow(seconds_each / 2)
            self.board.clicks += len(clicks[article.id])
            self._send(topics.clicks, clicks.pop(article.id))
            yield from self.follow(seconds_each / 2)
        self.worker.catch_up()
        self._show(self.pages.to_end(), follow_arrivals=True)

    def follow(self, seconds: float, *, follow_arrivals: bool = True) -> Iterator[None]:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.worker.check()
            self._show(self.pages.poll(min(left, 0.25)), follow_arrivals)
            yield

    def _send(self, topic: str, records: Iterable[Article | Click]) -> None:
        receipts = [self.producer.send(topic, to_json(r), message_key(r)) for r in records]
        self.producer.flush()
        for receipt in receipts:
            receipt.get()

    def _show(self, records: Iterable[Record], follow_arrivals: bool) -> None:
        for record in records:
            if record.value:
                self.board.publish(parse_listing(record.value), follow_arrivals=follow_arrivals)


@contextmanager
def open_feed(worker: ChildWorker) -> Iterator[Feed]:
    """It sees only the pages that change from now on."""
    connection, topic = worker.cluster.connection, worker.cluster.topics.listings
    with producer_client(connection) as producer, consumer_client(connection) as consumer:
        ends = TopicReader(consumer, topic).ends()
        yield Feed(Board(), worker, producer, TopicReader(consumer, topic, start=ends))
