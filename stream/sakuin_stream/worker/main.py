"""Runs a worker as a process, until SIGTERM or Ctrl-C."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from contextlib import AsyncExitStack

from threadpoolctl import threadpool_limits

from sakuin.model import Model
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.control import open_control
from sakuin_stream.worker.failures import run_plainly
from sakuin_stream.worker.generation import Generation, prepare_generation
from sakuin_stream.worker.logs import start_logging
from sakuin_stream.worker.server import bind, serve
from sakuin_stream.worker.state import hold_state_folder
from sakuin_stream.worker.worker import Worker

log = logging.getLogger(__name__)


def run_worker(config: WorkerConfig, model: Model) -> None:
    start_logging()
    with hold_state_folder(config.state):
        listener = bind(config.web)
        generation = prepare_generation(config, model.id)
        log.info(
            "Starting",
            extra={
                "worker": config.name,
                "model": model.id,
                "generation": generation.name,
                "shards": generation.shards,
            },
        )
        _tune_interpreter()
        run_plainly(_serve(config, model, generation, listener))
        log.info("Stopped")


def _tune_interpreter() -> None:
    threadpool_limits(1)  # more cores are put to work by more workers
    sys.setswitchinterval(0.001)  # the event loop waits this long for the engine at each turn
    gc.freeze()  # the model need not be searched for cycles again and again
    gc.set_threshold(50_000)


async def _serve(
    config: WorkerConfig, model: Model, generation: Generation, listener: socket.socket | None
) -> None:
    stop = asyncio.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with (
        open_control(config.cluster) as control,
        asyncio.TaskGroup() as tasks,
        AsyncExitStack() as stack,
    ):
        worker = Worker(config, model, generation, control, tasks)
        if listener:
            await stack.enter_async_context(serve(worker, listener, tasks))
        await worker.run(stop)
