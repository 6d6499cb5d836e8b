"""A synthetic Japanese medical news site: articles, keywords and readers' clicks.

It carries the three cases that text search gets wrong:

- Webinar notices differ only in the disease.
- Articles on オプジーボ share readers with those on 肺がん, but no telling word.
- A drug launch and a mechanism study name the same disease, and have different readers.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Literal

from sakuin.events import Article, Click, Keyword
from sakuin_stream.demo.readers import Reader, make_readers
from sakuin_stream.demo.site import Site
from sakuin_stream.demo.writing import Draft, load, write_drafts

_ARCHIVE = timedelta(days=120)
_NEWS = timedelta(hours=6)
_READ_WITHIN = timedelta(days=3)


def make_sample(now: datetime = datetime(2025, 10, 1, tzinfo=UTC), seed: int = 0) -> Site:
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
    return Site(
        articles,
        keywords,
        _read(readers, old, articles, now - _NEWS, random, on_pages=False),
        new_articles,
        _read(readers, new, new_articles, now, random, on_pages=True),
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
    *,
    on_pages: bool,
) -> list[Click]:
    """Oldest first. With `on_pages`, readers meet their own field's articles on its page."""
    clicks = []
    for draft, article in zip(drafts, articles, strict=True):
        start = article.published_at or end
        for reader in readers:
            opens, is_shown = reader.opens(draft, random), on_pages and reader.field == draft.field
            if opens or is_shown:
                at = start + min(_READ_WITHIN, end - start) * random.random()
                place = (draft.field, random.randint(1, 5)) if is_shown else (None, None)
                kind: Literal["click", "impression"] = "click" if opens else "impression"
                clicks.append(Click(reader.id, article.id, at.replace(microsecond=0), kind, *place))
    return sorted(clicks, key=lambda click: (click.ts, click.user_id, click.item_id))
