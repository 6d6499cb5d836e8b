"""Python's own settings, for a process that holds many objects and must not pause."""

import asyncio
import gc
import sys
import time

from threadpoolctl import threadpool_limits

YOUNG_SECONDS = 0.25
OLD_SECONDS = 600


def tune_interpreter() -> None:
    threadpool_limits(1)  # more cores are put to work by more workers
    sys.setswitchinterval(0.001)  # the event loop waits this long for the engine at each turn
    gc.freeze()  # the model need not be searched for cycles again and again
    gc.set_threshold(500_000)


async def collect_garbage() -> None:
    """Collect by the clock, a little at a time.

    Python collects when the number of objects has grown. Here new ones replace old ones, so it
    would wait for long, and then stop everything to search them all.
    """
    while True:
        due = time.monotonic() + OLD_SECONDS
        while time.monotonic() < due:
            await asyncio.sleep(YOUNG_SECONDS)
            gc.collect(1)
        gc.collect()
