"""The input topics as records, read beside the workers without disturbing them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from sakuin.errors import DataError
from sakuin.events import Article, Click, Edit, Keyword, Kind, ReadOptions, parse_message
from sakuin.events.options import DEFAULT_OPTIONS
from sakuin.events.parse import KINDS, Input
from sakuin.files import Report
from sakuin.index.versions import Versioned, winners
from sakuin_stream.kafka.clients import consumer_client
from sakuin_stream.kafka.cluster import Cluster
from sakuin_stream.kafka.errors import GapError
from sakuin_stream.kafka.ordering import in_topic_order, versioned
from sakuin_stream.kafka.reading import Record, TopicReader

PROGRESS_EVERY = 1000


class Replay:
    """Each method reads one topic, as far as it reaches when the reading starts.

    What the worker would reject is refused, and counted in the report that `track` gives for the
    kind of record and the topic's name. A topic whose start has been deleted is a `GapError`.
    """

    def __init__(
        self,
        cluster: Cluster,
        options: ReadOptions = DEFAULT_OPTIONS,
        track: Callable[[Kind, str], Report] = lambda kind, topic: Report(),
    ) -> None:
        self._cluster, self._options, self._track = cluster, options, track

    def articles(self) -> Iterator[Versioned]:
        """Every version of every article, in no particular order."""
        return (versioned(*each) for each in self._read(Article))

    def current_articles(self) -> list[Article]:
        """The winning version of each article that has not been deleted, sorted by id."""
        won = sorted(winners(self.articles()).items())
        return [version.article for _, version in won if not version.article.deleted]

    def keywords(self) -> list[Keyword]:
        """Additions and removals, in the order in which they apply."""
        return in_topic_order(self._read(Keyword))

    def edits(self) -> list[Edit]:
        return in_topic_order(self._read(Edit))

    def clicks(self, since: datetime | None = None) -> Iterator[Click]:
        """The clicks that Kafka still has.

        Click topics often expire, so that is only noted, unless it took clicks from after `since`.
        """
        return (click for click, _ in self._read(Click, since))

    def _read[R: Input](
        self, kind: type[R], since: datetime | None = None
    ) -> Iterator[tuple[R, Record]]:
        topic = self._cluster.topics.named(KINDS[kind])
        report = self._track(KINDS[kind], topic)
        with consumer_client(self._cluster.connection) as consumer:
            reader = TopicReader(consumer, topic, allow_gaps=kind is Click)
            ends = reader.ends()
            total = sum(ends.values()) - sum(reader.positions.values())
            records = reader.to_end(ends)
            if since:
                records = _whole_since(since, records, reader.gaps)
            for done, record in enumerate(records):
                if done % PROGRESS_EVERY == 0:
                    report.on_progress(done, total)
                try:
                    parsed = parse_message(kind, record.key, record.value, self._options)
                except DataError as error:
                    place = f"{topic}, partition {record.partition}, offset {record.offset}"
                    report.refuse(place, str(error))
                else:
                    report.taken += 1
                    yield parsed, record
            if reader.gaps:
                report.notes.append(f"Kafka has deleted the oldest records of {topic}.")


def _whole_since(
    since: datetime, records: Iterable[Record], gaps: dict[int, GapError]
) -> Iterator[Record]:
    """Raise a partition's gap unless a record that follows it is itself older than `since`."""
    limit = 1000 * since.timestamp()
    harmless: list[GapError] = []
    for record in records:
        if (gap := gaps.get(record.partition)) and gap not in harmless:
            if record.timestamp >= limit:
                raise gap
            harmless.append(gap)
        yield record
    for gap in gaps.values():
        if gap not in harmless:
            raise gap
