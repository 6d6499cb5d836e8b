"""Handing the public topics from one generation to another."""

import asyncio
import logging
import time
from collections.abc import Callable

from sakuin_stream.kafka import admin_client
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.worker.config import WorkerConfig
from sakuin_stream.worker.coordination.control import SILENCE_SECONDS, Activation, Control
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.coordination.progress import catch_up

log = logging.getLogger(__name__)

GRACE_SECONDS = 3600
"""How long a worker that fell silent, and did not say goodbye, keeps its generation."""


class Succession:
    """Decides when one worker makes its generation the active one."""

    def __init__(
        self,
        config: WorkerConfig,
        control: Control,
        generation: Generation,
        on_change: Callable[[], None],
    ) -> None:
        self._config, self._control, self._generation = config, control, generation
        self._on_change = on_change
        self._started_at = time.time()
        self._trust_silence_at = 0.0
        self._built = False

    @property
    def built(self) -> bool:
        return self._built or self._control.term(self._generation) is not None

    async def step(self) -> None:
        control, generation, takeover = self._control, self._generation, self._config.takeover
        first = not self.built
        if first or (takeover != "never" and self._is_vacant()):
            await catch_up(control, generation)
            if (takeover == "when_built" and first) or (takeover != "never" and self._is_vacant()):
                await activate(control, generation)
                self._on_change()
                await retire_generations(control, self._config.cluster)
            elif not self.built:
                log.warning("Built, and on standby while another generation is active")
        self._built = True

    def _is_vacant(self) -> bool:
        """Whether the active generation has no worker, and was active before this one started.

        So a worker never takes back by itself what a rollout took from it.
        """
        control, active, now = self._control, self._control.active, time.time()
        own = control.workers.get(self._config.name)
        if own is None or own.at < now - SILENCE_SECONDS / 2:  # in an outage everyone is silent
            self._trust_silence_at = now + SILENCE_SECONDS
        if active is None:
            return True
        if active.run == self._generation.run or active.at > self._started_at:
            return False
        if now < self._trust_silence_at:
            return all(beat.run != active.run for beat in control.workers.values())
        return not control.live(active.run)


async def activate(control: Control, generation: Generation) -> None:
    """The last generation's workers go on standby, and this one's fence them and take over."""
    await control.follower.catch_up()
    if control.term(generation) is None:
        previous = control.active.run if control.active else None
        await control.put("active", {"": Activation(generation.run, previous, time.time())})
        await control.follower.catch_up()
        log.info("Generation activated", extra={"generation": generation.name})


async def retire_generations(control: Control, cluster: Cluster) -> None:
    """Delete what is left of generations that have no worker, bar the last two active."""
    active, since = control.active, time.time() - GRACE_SECONDS
    if active is None:
        return
    runs = {active.run, active.previous}
    runs |= {beat.run for beat in control.workers.values() if beat.at > since}
    kept = [each for each in control.generations.values() if each.run in runs]
    gone = [each for each in control.generations.values() if each.run not in runs]
    if topics := _own_topics(gone) - _own_topics(kept):
        await asyncio.to_thread(_delete_topics, cluster, topics)
        log.info("Deleted the topics of old generations", extra={"topics": sorted(topics)})
    scopes = {active.term} | {scope for each in kept for scope in (each.run, each.intake_run)}
    for kind, names in {
        "cursor": [name for name in control.cursors if name.partition("/")[0] not in scopes],
        "generation": [each.run for each in gone],
        "worker": [name for name, beat in control.workers.items() if beat.at <= since],
    }.items():
        await control.put(kind, dict.fromkeys(names))


def _own_topics(generations: list[Generation]) -> set[str]:
    return {topic for each in generations for topic in (each.matches, *each.intake_topics)}


def _delete_topics(cluster: Cluster, topics: set[str]) -> None:
    with admin_client(cluster.connection) as admin:
        admin.delete_topics(sorted(topics), raise_errors=False)
