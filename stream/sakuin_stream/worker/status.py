"""Looking at the workers, and switching generations, from outside any of them."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from sakuin.errors import ConfigError
from sakuin_stream.kafka import Cluster, TopicError, admin_client
from sakuin_stream.worker.coordination.activation import activate, retire_generations
from sakuin_stream.worker.coordination.control import Control, Heartbeat, open_control
from sakuin_stream.worker.coordination.generation import Generation, control_topic
from sakuin_stream.worker.coordination.progress import catch_up, lags
from sakuin_stream.worker.transport.failures import run_plainly


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    name: str
    ready: bool
    problem: str | None
    shards: list[int]
    articles: int
    url: str | None


@dataclass(frozen=True, slots=True)
class GenerationStatus:
    generation: str
    model: str
    role: Literal["active", "standby", "stopped"]
    shards: int
    lag: dict[str, int]
    """Offsets that each stage has yet to get through."""
    workers: list[WorkerStatus]


def read_status(cluster: Cluster) -> list[GenerationStatus]:
    """Every generation, the active one first."""

    async def read(control: Control) -> list[GenerationStatus]:
        found = [await _describe(control, each) for each in list(control.generations.values())]
        return sorted(found, key=lambda each: (each.role, each.generation))

    _require_workers(cluster)
    return _with_control(cluster, read)


def wait_until_caught_up(
    cluster: Cluster, timeout: float | None = None, *, alive: bool = False
) -> None:
    """Return once the listings reflect all that the input topics held at the call.

    It also waits for a first worker, if there is none yet. With `alive` it waits for a new
    heartbeat too, since a killed worker leaves its last one behind. Raises `TimeoutError`.
    """

    async def wait(control: Control) -> None:
        async with asyncio.timeout(timeout):
            heard = dict(control.workers)
            await control.follower.until(
                lambda: _has_new_heartbeat(control, heard) if alive else control.active
            )
            while not await _catch_up_in_one_term(control):
                pass

    cluster.ensure([control_topic(cluster.topics)])
    _with_control(cluster, wait)


def switch_to(cluster: Cluster, model_id: str, name: str | None = None) -> Generation:
    """Make a model's running workers the ones that publish, once they have caught up."""

    async def switch(control: Control) -> Generation:
        generation = _running(control, model_id, name)
        await catch_up(control, generation)
        await activate(control, generation)
        await catch_up(control, generation)
        await retire_generations(control, cluster)
        return generation

    _require_workers(cluster)
    return _with_control(cluster, switch)


def _has_new_heartbeat(control: Control, heard: Mapping[str, Heartbeat]) -> bool:
    live = control.live(control.active.run) if control.active else []
    return any(beat not in heard.values() for beat in live)


async def _catch_up_in_one_term(control: Control) -> bool:
    """False if another generation took over first."""
    active = control.active
    assert active is not None
    switched = asyncio.create_task(control.follower.until(lambda: control.active != active))
    finished = asyncio.create_task(catch_up(control, control.generations[active.run]))
    try:
        done, _ = await asyncio.wait([switched, finished], return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        switched.cancel()
        finished.cancel()
    return control.active == active


def _running(control: Control, model_id: str, name: str | None) -> Generation:
    running = [
        each
        for each in control.generations.values()
        if each.model == model_id and name in (None, each.name) and control.live(each.run)
    ]
    waiting = [each for each in running if not control.term(each)] or running
    if not waiting:
        raise ConfigError(
            f"No worker is running model {model_id}. Start one with `sakuin worker --standby`, "
            "or give this command a --state to make it that worker."
        )
    if len(waiting) > 1:
        names = ", ".join(each.name for each in waiting)
        raise ConfigError(f"Several generations run that model. Give --generation, one of {names}.")
    return waiting[0]


async def _describe(control: Control, generation: Generation) -> GenerationStatus:
    beats = sorted(control.live(generation.run), key=lambda beat: beat.name)
    active = control.term(generation) is not None
    return GenerationStatus(
        generation.name,
        generation.model,
        "active" if active else "standby" if beats else "stopped",
        generation.shards,
        await lags(control, generation) if active or beats else {},
        [WorkerStatus(b.name, b.ready, b.problem, b.shards, b.articles, b.url) for b in beats],
    )


def _require_workers(cluster: Cluster) -> None:
    with admin_client(cluster.connection) as admin:
        if control_topic(cluster.topics).name not in admin.list_topics():
            raise TopicError(
                f"No worker has ever run under the prefix {cluster.topics.prefix!r}. "
                "Check --prefix, or start `sakuin worker`."
            )


def _with_control[T](cluster: Cluster, use: Callable[[Control], Awaitable[T]]) -> T:
    async def main() -> T:
        async with open_control(cluster) as control:
            return await use(control)

    return run_plainly(main())
