import asyncio
import threading

import pytest

from sakuin_stream.worker.engine import BRIEF_JOBS_A_TURN, Engine


def test_queries_go_first_then_brief_jobs_then_work_in_order():
    done = []

    async def main():
        engine, begun, gate = Engine(), threading.Event(), threading.Event()
        in_hand = asyncio.create_task(engine.run(lambda: (begun.set(), gate.wait())))
        await asyncio.to_thread(begun.wait)
        jobs = asyncio.gather(
            in_hand,
            engine.run(done.append, "first"),
            engine.run(done.append, "second"),
            engine.run(done.append, "brief", brief=True),
            engine.query(done.append, "query"),
        )
        await asyncio.sleep(0)  # until all are queued
        gate.set()
        await jobs

    asyncio.run(main())
    assert done == ["query", "brief", "first", "second"]


def test_a_stream_of_brief_jobs_does_not_starve_a_long_one():
    done = []

    async def main():
        engine, gate = Engine(), threading.Event()
        jobs = asyncio.gather(
            engine.query(gate.wait),
            engine.run(done.append, "long"),
            *(engine.run(done.append, number, brief=True) for number in range(50)),
        )
        await asyncio.sleep(0)
        gate.set()
        await jobs

    asyncio.run(main())
    assert 0 < done.index("long") <= BRIEF_JOBS_A_TURN


def test_a_cancelled_job_keeps_its_turn_until_it_ends_and_one_that_waits_is_dropped():
    done = []

    async def main():
        engine, begun, gate = Engine(), threading.Event(), threading.Event()
        running = asyncio.create_task(
            engine.run(lambda: (begun.set(), gate.wait(), done.append(1)))
        )
        waiting = asyncio.create_task(engine.run(done.append, "dropped"))
        await asyncio.to_thread(begun.wait)
        last = asyncio.create_task(
            engine.run(lambda: done.append(2) or threading.get_ident(), brief=True)
        )
        running.cancel()
        waiting.cancel()
        await asyncio.wait([running, waiting])
        gate.set()
        assert await last == threading.get_ident()
        await engine.run(done.append, 3)

    asyncio.run(main())
    assert done == [1, 2, 3]


def test_a_brief_job_runs_in_place_and_its_panic_is_an_ordinary_error():
    class Panic(BaseException):
        pass

    def panic():
        raise Panic("out of bounds")

    async def main():
        engine = Engine()
        for brief in True, False:
            with pytest.raises(RuntimeError, match="Panic: out of bounds"):
                await engine.run(panic, brief=brief)
        assert await engine.run(threading.get_ident, brief=True) == threading.get_ident()
        assert await engine.run(threading.get_ident) != threading.get_ident()

    asyncio.run(main())
