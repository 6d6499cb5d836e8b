"""The tags of a finite stream of articles, as the records that the tags topic would end with."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from sakuin.embedding.encoder import SentenceEncoder
from sakuin.events import Article, ArticlePhrases, ArticleTags, Keyword, to_json
from sakuin.index.batches import article_batches
from sakuin.index.catalog import Catalog
from sakuin.index.database import scratch_database
from sakuin.index.parallel import Work, Workload
from sakuin.index.versions import Versioned, in_order, winners
from sakuin.model import Model
from sakuin.tagging import Tagger, keyphrases
from sakuin.text import MentionFinder


def tag_lines(
    model_folder: Path,
    articles: Iterable[Article],
    keywords: Sequence[Keyword],
    phrases: int = 0,
    encoder: str | None = None,
    processes: int | None = None,
) -> Iterator[bytes]:
    """JSON for each live article, with that many free keyphrases. `keywords` add to the model's."""
    batches = article_batches(in_order(articles), lambda record: record.article)
    prepare = partial(_tagging, model_folder, keywords, phrases, encoder)
    with closing(Workload(batches, prepare, processes)) as load, closing(scratch_database()) as db:
        # Which version of an id wins is known only at the end, so the lines wait on disk.
        db.execute("CREATE TABLE lines (place INTEGER PRIMARY KEY, line BLOB)")
        versions: list[Versioned] = []
        for batch, lines in load.results(prepare()):
            places = (record.arrival.offset for record in batch if not record.article.deleted)
            db.executemany("INSERT INTO lines VALUES (?, ?)", zip(places, lines, strict=True))
            versions += map(_bare, batch)
        versions.sort(key=lambda version: version.arrival)
        for version in winners(versions).values():
            if not version.article.deleted:
                query = "SELECT line FROM lines WHERE place = ?"
                yield db.execute(query, (version.arrival.offset,)).fetchone()[0]


def _tagging(
    folder: Path, keywords: Iterable[Keyword], phrases: int, encoder_name: str | None
) -> Work[list[bytes]]:
    model = Model.load(folder)
    encoder = SentenceEncoder(encoder_name) if encoder_name else None
    live = tuple(Catalog.of(model.keywords).with_keywords(keywords).keywords.values())
    # Not a keyword set, whose profiles are slow to fit and of no use to tags.
    finder, are_models_own = MentionFinder(live), live == model.keywords
    tagger = Tagger(model, live, finder, encoder)

    def lines(articles: list[Article]) -> list[bytes]:
        ids, encoded = [article.id for article in articles], model.encode(articles)
        mentions = encoded.mentions if are_models_own else finder.find(encoded.documents)
        tags = tagger.tag(encoded, mentions)
        if phrases:
            found = keyphrases(model, articles, encoded, phrases, encoder)
            return list(map(to_json, map(ArticlePhrases, ids, tags, found, strict=True)))
        return list(map(to_json, map(ArticleTags, ids, tags, strict=True)))

    return lines


def _bare(record: Versioned) -> Versioned:
    """Only what decides between versions."""
    one = record.article
    return replace(record, article=Article(one.id, updated_at=one.updated_at, deleted=one.deleted))
