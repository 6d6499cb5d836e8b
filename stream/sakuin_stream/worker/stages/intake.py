"""The stages with no state: check each input record, and pass it on under a key of our own."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from aiokafka import TopicPartition

from sakuin.clicks.feedback import feedback_from
from sakuin.errors import DataError
from sakuin.events import Article, Click, Edit, Keyword, parse_message
from sakuin_stream.kafka import Record
from sakuin_stream.kafka.ordering import versioned
from sakuin_stream.kafka.writer import Message
from sakuin_stream.worker.context import Context
from sakuin_stream.worker.coordination.control import cursor
from sakuin_stream.worker.coordination.generation import Generation
from sakuin_stream.worker.engine import is_brief
from sakuin_stream.worker.lanes.lane import RECORDS_PER_ARTICLE, Lane, gap_error
from sakuin_stream.worker.lanes.suspects import CONVICTION, Suspects
from sakuin_stream.worker.stages import wire
from sakuin_stream.worker.stages.rejects import reject_message
from sakuin_stream.worker.transport.batch import Batch
from sakuin_stream.worker.transport.tail import first_record

log = logging.getLogger(__name__)


def _route(generation: Generation, articles: Iterable[tuple[Article, Record]]) -> Iterable[Message]:
    return (wire.version_message(generation, versioned(*each)) for each in articles)


def _feed_back(generation: Generation, clicks: Iterable[tuple[Click, Record]]) -> Iterable[Message]:
    return wire.feedback_messages(generation, feedback_from(click for click, _ in clicks))


# Keywords and edits are only checked here. Every worker reads them for itself.
_FORWARD: Mapping[type, Callable[..., Iterable[Message]]] = {Article: _route, Click: _feed_back}


class IntakeLane(Lane):
    """Its position is its cursor in the control topic. Repeats after a crash are harmless."""

    def __init__(self, context: Context, partition: TopicPartition) -> None:
        super().__init__(context)
        kinds = zip(context.generation.input_topics, (Article, Click, Keyword, Edit), strict=True)
        self._kind: type[Any] = dict(kinds)[partition.topic]
        self._partition = partition
        self._cursor = cursor(context.generation.intake_run, *partition)
        self._suspects: Suspects | None = None

    async def open(self, *, after_failure: bool) -> None:
        context, partition = self.context, self._partition
        stored = context.control.cursors.get(self._cursor)
        start = (await context.control.bounds.starts([partition]))[partition]
        end = (await context.control.bounds.ends([partition]))[partition]
        position = stored if stored is not None and stored <= end else 0
        if position < start and not await self._only_expired_clicks_before(start, end):
            if not context.config.accept_gaps:
                remedy = "send the lost records again, and start once with --accept-gaps."
                raise gap_error(partition, position, start, remedy)
            log.warning("Skipping deleted records", extra={**partition._asdict(), "to": start})
        self._move_to(max(position, start))
        folder = context.folder(
            f"intake-{context.generation.intake_run}-{'-'.join(map(str, partition))}"
        )
        self._suspects = await context.engine.run(Suspects, folder)

    async def handle(self, batch: Batch) -> None:
        context, suspects = self.context, self._suspects
        assert suspects is not None
        steps = suspects.steps(
            batch.records, lambda: RECORDS_PER_ARTICLE * context.engine.batch_size
        )
        for step in steps:
            if suspects.convicted(step):
                messages = [self._reject(step[0], CONVICTION)]
            else:
                messages = await context.engine.run(
                    suspects.attempt, self._forward, step, brief=is_brief(step)
                )
            await context.control.writer.send(messages)
            context.metrics.count_sent(messages)
        self._move_to(batch.end)

    async def close(self, failure: BaseException | None) -> None:
        if self._suspects:
            await self.context.engine.run(self._suspects.close)

    async def _only_expired_clicks_before(self, start: int, end: int) -> bool:
        config = self.context.config
        if self._kind is Click:
            first = await first_record(config.cluster.connection, self._partition, start, end)
            oldest_needed = config.now() - config.settings.feedback_window
            return first is not None and first.timestamp < 1000 * oldest_needed.timestamp()
        return False

    def _move_to(self, position: int) -> None:
        self.positions[self._partition] = self.cursors[self._cursor] = position

    def _forward(self, records: Sequence[Record]) -> list[Message]:
        kind, reading = self._kind, self.context.config.reading
        taken, messages = [], []
        for record in records:
            try:
                taken.append((parse_message(kind, record.key, record.value, reading), record))
            except DataError as error:
                messages.append(self._reject(record, str(error)))
        if messages:
            log.warning(
                "Rejected records", extra={**self._partition._asdict(), "count": len(messages)}
            )
        if forward := _FORWARD.get(kind):
            messages += forward(self.context.generation, taken)
        return messages

    def _reject(self, record: Record, reason: str) -> Message:
        return reject_message(self.context.generation, record, reason)
