"""Handing the public topics from one generation to another."""

import asyncio
import logging
import time

from sakuin_stream.kafka import admin_client
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.worker.control import Activation, Control
from sakuin_stream.worker.generation import Generation

log = logging.getLogger(__name__)

GRACE_SECONDS = 3600


def is_vacant(control: Control, since: float) -> bool:
    """Whether nobody publishes, and the last generation to do so began before `since`.

    So a worker never takes back by itself what a rollout took from it.
    """
    active = control.active
    return active is None or (active.at < since and not control.live(active.run))


async def activate(control: Control, generation: Generation) -> None:
    """The last generation's workers go on standby, and this one's fence them and take over."""
    await control.follower.catch_up()
    if control.term(generation) is None:
        previous = control.active.run if control.active else None
        await control.put("active", {"": Activation(generation.run, previous, time.time())})
        await control.follower.catch_up()
        log.info("Generation activated", extra={"generation": generation.name})


async def retire_generations(control: Control, cluster: Cluster) -> None:
    """Delete what is left of generations that have long had no worker, bar the last two active."""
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
