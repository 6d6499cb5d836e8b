import asyncio

from aiokafka import TopicPartition

from sakuin_stream.worker.transport.tail import open_tail


def test_closing_a_reader_while_it_waits_to_retry_does_not_cancel_its_caller(cluster):
    cluster.ensure()

    async def main():
        partition = TopicPartition(cluster.topics.articles, 0)
        async with open_tail(cluster.connection, {partition: 0}) as tail:
            # What aiokafka's fetch is doing for most of a broker's absence.
            tail._consumer._fetcher._pending_tasks.add(asyncio.create_task(asyncio.sleep(60)))
        return tail._consumer._client._conns.values()

    assert not any(connection.connected() for connection in asyncio.run(main()))
