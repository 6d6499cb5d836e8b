"""Runs a worker as a process, until SIGTERM or Ctrl-C."""

import asyncio
import logging
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

from sakuin.events import Article
from sakuin.index.catalog import Catalog
from sakuin.index.scoring import Scorer
from sakuin.model import Model
from sakuin.ranking.reranker import load_xgboost_alone
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.coordination.control import open_control
from sakuin_stream.worker.coordination.generation import Generation, prepare_generation
from sakuin_stream.worker.interpreter import collect_garbage, tune_interpreter
from sakuin_stream.worker.serving.logs import start_logging
from sakuin_stream.worker.serving.server import bind, serve
from sakuin_stream.worker.state_folder import hold_state_folder
from sakuin_stream.worker.transport.failures import run_plainly
from sakuin_stream.worker.worker import Worker

log = logging.getLogger(__name__)

STOP_SIGNALS = signal.SIGTERM, signal.SIGINT


def run_worker(config: WorkerConfig, model: Model) -> None:
    start_logging()
    with hold_state_folder(config.state):
        listener = bind(config.web)
        with ThreadPoolExecutor() as pool:
            prepared = pool.submit(prepare_generation, config, model.id)
            _warm_up(model)
        generation = prepared.result()
        log.info(
            "Starting",
            extra={
                "worker": config.name,
                "model": model.id,
                "generation": generation.name,
                "shards": generation.shards,
            },
        )
        tune_interpreter()
        run_plainly(_serve(config, model, generation, listener))
        log.info("Stopped")


def _warm_up(model: Model) -> None:
    """Score one article, so that the first real one does not wait for libraries to load."""
    load_xgboost_alone()
    keywords = Catalog.of(model.keywords).keywords
    title = " ".join(keyword.keyword for keyword in model.keywords[:3])
    Scorer(model, keywords, 0, tagging=True).score_by_id([Article("warm-up", title)])


async def _serve(
    config: WorkerConfig, model: Model, generation: Generation, listener: socket.socket | None
) -> None:
    async with (
        open_control(config.cluster) as control,
        asyncio.TaskGroup() as tasks,
        AsyncExitStack() as stack,
    ):
        stack.callback(tasks.create_task(collect_garbage()).cancel)
        worker = Worker(config, model, generation, control, tasks)
        if listener:
            await stack.enter_async_context(serve(worker, listener, tasks))
        await worker.run(until=_signalled)


async def _signalled() -> None:
    """Before this is called there is nothing to save, and a second signal does not wait either."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in STOP_SIGNALS:
        loop.add_signal_handler(number, stop.set)
    await stop.wait()
    for number in STOP_SIGNALS:
        loop.remove_signal_handler(number)
