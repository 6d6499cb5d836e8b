import asyncio
import threading

from sakuin_stream.worker.engine import Engine


def test_queries_go_first_then_brief_jobs_then_work_in_order():
    done = []

    async def main():
        engine, gate = Engine(), threading.Event()
        jobs = asyncio.gather(
            engine.query(gate.wait),
            engine.spare(lambda: done.append("spare")),
            engine.run(done.append, "first"),
            engine.run(done.append, "second"),
            engine.run(done.append, "brief", brief=True),
            engine.query(done.append, "query"),
        )
        await asyncio.sleep(0)  # until all are queued
        gate.set()
        await jobs

    asyncio.run(main())
    assert done == ["query", "brief", "first", "second", "spare"]
