"""A seeded stream of events of every kind, and what a worker must make of it."""

import random
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import orjson

from sakuin.events import Article, Click, Edit, Keyword, to_json
from sakuin.index.backfill import Backfill
from sakuin.index.catalog import Catalog
from sakuin.index.database import scratch_database
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.index.versions import in_order
from sakuin_stream.kafka import read_listings, read_to_end, send

TOP = 10
LATER_KEYWORDS = "治療", "患者", "試験", "セミナー", "検査"


class Story:
    """An article's URL ends in its revision, so a page shows which version it was drawn from."""

    def __init__(self, sample, model, model_dir, seed=0):
        self._texts, self.model, self._model_dir = list(sample.articles), model, model_dir
        self._random = random.Random(seed)
        self._start = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)
        self._revision = 0
        self._live, self._pages = {}, [keyword.keyword for keyword in model.keywords]
        self.articles, self.clicks, self.keywords, self.edits = [], [], [], []
        self.settings = ListingSettings(top=TOP)

    def article(self, article_id=None, **fields):
        """A new version, with a text from the sample."""
        self._revision += 1
        article_id = article_id or f"a{self._revision}"
        dated = {
            "url": f"https://example.org/{article_id}/{self._revision}",
            "published_at": self._start - timedelta(hours=self._random.randrange(2_000)),
            "updated_at": self._start + timedelta(milliseconds=self._revision),
        }
        return replace(self._random.choice(self._texts), id=article_id, **dated | fields)

    def chapter(self, size):
        """New articles, edited, repeated, stale and deleted ones; clicks; keywords; an edit."""
        pick, articles = self._random.choice, []
        for _ in range(size):
            dice, known = self._random.random(), pick([*self._live.values()] or [None])
            if known is None or dice < 0.6:
                articles.append(self.article())
            elif dice < 0.8:
                articles.append(self.article(known.id))
            elif dice < 0.9:
                articles.append(pick([*self.articles, *articles]))
                continue
            else:
                updated_at = pick([None, self.article().updated_at])
                articles.append(Article(known.id, updated_at=updated_at, deleted=True))
                del self._live[known.id]
                continue
            self._live[articles[-1].id] = articles[-1]
        page = pick(self._pages)
        clicks = [
            Click(f"u{reader}", article_id, pick([None, self._start]), kind, page, 1)
            for article_id in self._random.sample(
                sorted(self._live), min(size // 4, len(self._live))
            )
            for kind in [pick(["click", "impression"])]
            for reader in range(12)
        ]
        keyword = Keyword(pick(LATER_KEYWORDS), deleted=self._random.random() < 0.3)
        edit = Edit(pick([*self._live]), pick(["pin", "block", "clear"]), pick(self._pages))
        return {"articles": articles, "clicks": clicks, "keywords": [keyword], "edits": [edit]}

    def note(self, **events):
        for kind, records in events.items():
            getattr(self, kind).extend(records)

    def send(self, cluster, **events):
        self.note(**events)
        send(cluster, **events, overwrite=True)

    def tell(self, cluster, size=60):
        self.send(cluster, **self.chapter(size))

    def listings(self, model_dir=None):
        """What the file backfill gives."""
        events = in_order(self.articles), self.keywords, self.edits
        with closing(Backfill.of(model_dir or self._model_dir, *events, self.settings)) as backfill:
            backfill.add_clicks(self.clicks)
            return {page.keyword: page.json for page in backfill.pages(datetime.now(UTC))}

    def tags(self, model=None):
        model = model or self.model
        shard = ArticleShard(model, scratch_database(), self.settings, self._catalog(model))
        tags = shard.apply(list(in_order(self.articles))).tags
        tags |= shard.expire(datetime.now(UTC)).tags
        return {article_id: to_json(each) for article_id, each in tags.items() if each}

    def check(self, cluster, model=None, model_dir=None):
        """The topics hold the one right answer, and never stepped back on the way to it."""
        expected = self.listings(model_dir)
        assert any(orjson.loads(page)["items"] for page in expected.values())
        assert read_listings(cluster) == expected
        tags = {key: values[-1] for key, values in history(cluster, "tags").items() if values[-1]}
        assert tags == self.tags(model)
        for keyword, values in history(cluster, "listings").items():
            assert all(a != b for a, b in pairwise(values)), f"{keyword} was published unchanged"
            shown = {}
            for item in (
                item for value in values if value for item in orjson.loads(value)["items"]
            ):
                revision = int(item["url"].rpartition("/")[2])
                assert revision >= shown.get(item["id"], 0), f"{keyword} went back: {item}"
                shown[item["id"]] = revision

    def _catalog(self, model):
        return Catalog.of(model.keywords, self.edits).with_keywords(self.keywords)


def history(cluster, name):
    """Every value that each key of a public topic has had."""
    values = {}
    for record in read_to_end(cluster.connection, cluster.topics.named(name)):
        values.setdefault(record.key.decode(), []).append(record.value)
    return values


def listed_ids(cluster):
    pages = map(orjson.loads, read_listings(cluster).values())
    return {item["id"] for page in pages for item in page["items"]}


def rejects(cluster):
    return [orjson.loads(values[-1]) for values in history(cluster, "rejects").values()]
