import asyncio
from contextlib import asynccontextmanager

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition

from sakuin_stream.kafka.writer import Message, Writer
from sakuin_stream.worker.transport.feed import Feed
from sakuin_stream.worker.transport.tail import stop_consumer

pytestmark = pytest.mark.timeout(120)


class Bench:
    """A feed on the two partitions of a topic, and its reader."""

    def __init__(self, topic, consumer, writer):
        self.topic, self.writer = topic, writer
        self.positions = {TopicPartition(topic, number): 0 for number in (0, 1)}
        self.position = self.positions.get
        consumer.assign(list(self.positions))
        consumer.pause(*self.positions)
        self.feed = Feed(consumer, self)
        self.feed.follow(self.positions)

    async def send(self, number, value):
        await self.writer.send([Message(self.topic, number, b"", value)])

    async def next_batch(self):
        while not (batches := await self.feed.next_batches()):
            pass
        (batch,) = batches
        return batch

    def finish(self, batch):
        self.positions[batch.partition] = batch.end
        self.feed.release(batch)


@asynccontextmanager
async def open_bench(cluster):
    consumer = AIOKafkaConsumer(**cluster.connection.client_options())
    writer = await Writer.shared(cluster.connection)
    await consumer.start()
    consumer._fetcher._prefetch_backoff = 3600  # so records left unread stop all fetching for good
    try:
        yield Bench(cluster.topics.articles, consumer, writer)
    finally:
        await stop_consumer(consumer)
        await writer.close()


def values(batch):
    return [record.value for record in batch.records]


def test_a_batch_in_hand_holds_up_no_other_partition_and_its_successors_are_joined(cluster):
    async def main():
        async with open_bench(cluster) as bench:
            await bench.send(0, b"slow")
            slow = await bench.next_batch()
            for value in b"a", b"b", b"c":
                await bench.send(0, value)
                await bench.send(1, value)
                other = await bench.next_batch()
                assert (other.partition.partition, values(other)) == (1, [value])
                bench.finish(other)
            bench.finish(slow)
            joined = await bench.next_batch()
            assert (joined.start, joined.end, values(joined)) == (1, 4, [b"a", b"b", b"c"])

    asyncio.run(main())


def test_a_batch_that_was_not_taken_comes_again_before_what_was_read_ahead(cluster):
    async def main():
        async with open_bench(cluster) as bench:
            await bench.send(0, b"refused")
            refused = await bench.next_batch()
            await bench.send(0, b"ahead")
            await bench.send(1, b"other")
            bench.finish(await bench.next_batch())
            bench.feed.release(refused)
            again = await bench.next_batch()
            assert (again.start, values(again)) == (0, [b"refused", b"ahead"])

    asyncio.run(main())
