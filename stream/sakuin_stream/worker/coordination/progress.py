"""Tells from the cursors in the control topic how far a generation has come."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sakuin_stream.worker.coordination.control import Control, cursor
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.transport.tail import Offsets

# A catalog cursor is the sum of the offsets read in the keywords and edits topics.
SHARD_CATALOG, PAGE_CATALOG = "shard-catalog", "page-catalog"


@dataclass(frozen=True, slots=True)
class _Stage:
    name: str
    scope: Callable[[], str]
    topics: tuple[str, ...]
    catalog: str | None = None


def page_scope(control: Control, generation: Generation) -> str:
    """On standby a record is done with once applied, but in a term only once published."""
    return control.term(generation) or generation.run


def _stages(control: Control, generation: Generation) -> Iterator[_Stage]:
    yield _Stage("intake", lambda: generation.intake_run, generation.input_topics)
    yield _Stage("index", lambda: generation.run, (generation.versions,), SHARD_CATALOG)
    yield _Stage(
        "listings", lambda: page_scope(control, generation), generation.page_sources, PAGE_CATALOG
    )


async def catch_up(control: Control, generation: Generation) -> None:
    """Wait until all that the input topics hold now has gone through every stage.

    A stage moves its cursor only after its output is acknowledged. So once it has passed its
    goal, the end of its output is a sufficient goal for the next stage.
    """
    catalog = await control.bounds.ends(generation.partitions(*generation.catalog_topics))
    for stage in _stages(control, generation):
        ends = await control.bounds.ends(generation.partitions(*stage.topics))

        def done(stage: _Stage = stage, ends: Offsets = ends) -> bool:
            scope = stage.scope()
            goals = {cursor(scope, *partition): end for partition, end in ends.items()}
            for shard in range(generation.shards if stage.catalog else 0):
                goals[cursor(scope, stage.catalog or "", shard)] = sum(catalog.values())
            return all(control.cursors.get(name, -1) >= goal for name, goal in goals.items())

        await control.follower.until(done)


async def lags(control: Control, generation: Generation) -> dict[str, int]:
    """How many offsets each stage has yet to get through."""
    found = {}
    for stage in _stages(control, generation):
        ends = await control.bounds.ends(generation.partitions(*stage.topics))
        found[stage.name] = sum(
            max(0, end - control.cursors.get(cursor(stage.scope(), *partition), 0))
            for partition, end in ends.items()
        )
    return found
