"""A Faust agent that only counts JSON records, and prints its CPU seconds for each one.

python -m tests.benchmarks.speed.bare_agent BROKER TOPIC COUNT
"""

import asyncio
import os
import sys
import time

import faust

WARM_UP = 1000


async def main(broker, topic, count):
    app = faust.App(f"{topic}-bare", broker=f"kafka://{broker}", web_enabled=False)

    @app.agent(app.topic(topic))
    async def counter(stream):
        async for number, _ in stream.enumerate(1):
            if number == WARM_UP:
                start = time.process_time()
            elif number == count:
                print((time.process_time() - start) / (count - WARM_UP), flush=True)
                os._exit(0)

    await app.start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
