"""A synthetic Japanese medical news site: articles, keywords and readers' clicks.

It carries the three cases that text search gets wrong:

- Webinar notices differ only in the disease.
- Articles on オプジーボ share readers with those on 肺がん, but no telling word.
- A drug launch and a mechanism study name the same disease, and have different readers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from sakuin.events import Article, Click, Keyword
from sakuin_stream.demo.readers import Reader, make_readers
from sakuin_stream.demo.writing import Draft, load, write_drafts

_ARCHIVE = timedelta(days=120)
_NEWS = timedelta(hours=6)
_READ_WITHIN = timedelta(days=3)


@dataclass(frozen=True, slots=True)
class Sample:
    """An archive to train on, and the articles and clicks that come after it, oldest first."""

    articles: list[Article]
    keywords: list[Keyword]
    clicks: list[Click]
    new_articles: list[Article]
    new_clicks: list[Click]


def make_sample(now: datetime = datetime(2025, 10, 1, tzinfo=UTC), seed: int = 0) -> Sample:
    """Nothing is dated after `now`. An id starts with its article's genre, as in `webinar-012`."""
    random = Random(seed)
    subjects = load("subjects")
    keywords = [
        Keyword(subject["name"], kind, tuple(subject["synonyms"]))
        for kind, group in subjects.items()
        for subject in group
    ]
    readers = make_readers([k.keyword for k in keywords if k.type != "drug"])
    groups = list(write_drafts(subjects, seed))
    old = [draft for group in groups for draft in group[:-1]]
    new = [group[-1] for group in groups]
    random.shuffle(old)
    random.shuffle(new)
    articles = list(_publish(old, 1, now - _ARCHIVE, now - _READ_WITHIN))
    new_articles = list(_publish(new, len(old) + 1, now - _NEWS, now))
    return Sample(
        articles,
        keywords,
        _read(readers, old, articles, now - _NEWS, random),
        new_articles,
        _read(readers, new, new_articles, now, random),
    )


def _publish(drafts: list[Draft], first: int, start: datetime, end: datetime) -> Iterator[Article]:
    for index, draft in enumerate(drafts):
        article_id = f"{draft.genre}-{first + index:03}"
        yield Article(
            article_id,
            draft.title,
            draft.body,
            source=f"{draft.source}（合成データ）",
            url=f"https://synthetic.example/{article_id}",
            published_at=(start + (end - start) * index / len(drafts)).replace(microsecond=0),
        )


def _read(
    readers: list[Reader],
    drafts: list[Draft],
    articles: list[Article],
    end: datetime,
    random: Random,
) -> list[Click]:
    reads = []
    for draft, article in zip(drafts, articles, strict=True):
        start = article.published_at or end
        for reader in readers:
            if reader.opens(draft, random):
                at = start + min(_READ_WITHIN, end - start) * random.random()
                reads.append((at.replace(microsecond=0), reader.id, article.id))
    return [Click(reader, article, at) for at, reader, article in sorted(reads)]
