"""The incremental engine against a plain recomputation from the events so far."""

import math
import sqlite3
from collections import defaultdict
from dataclasses import replace
from functools import reduce

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from sakuin.clicks.feedback import Feedback, Tally, day_of, feedback_from, judge
from sakuin.events import Article, Click, Edit, Item, Keyword, Listing, to_json
from sakuin.index.catalog import Catalog
from sakuin.index.duplicates import are_copies, signatures
from sakuin.index.listings import Listings
from sakuin.index.matches import Card
from sakuin.index.settings import ListingSettings
from sakuin.index.shard import ArticleShard
from sakuin.index.versions import in_order, winners
from tests.index.builders import DAY, NOW

IDS = st.sampled_from("abcdefgh")
TIMES = st.sampled_from([None, *(NOW + days * DAY for days in (-9, -2, 0, 1, 3))])


def recompute(model, options, records, catalog, clicks, as_of):
    """Every page from nothing: one article and one keyword at a time, with no stored state."""
    articles = [won.article for won in winners(records).values() if not won.article.deleted]
    return {
        key: to_json(plain_page(model, options, articles, key, catalog, clicks, as_of))
        for key in catalog.keywords
    }


def plain_page(model, options, articles, key, catalog, clicks, as_of):
    keyword, rulings = catalog.keywords[key], list(catalog.edits_on(key, as_of))
    pinned, blocked = ({e.id for e in rulings if e.action == a} for a in ("pin", "block"))
    verdicts = plain_verdicts(options, key, clicks, as_of)
    rows = []
    for article in articles:
        date, verdict = article.published_at, verdicts.get(article.id)
        too_old = date and options.retention and date < as_of - options.retention
        if article.id in blocked or too_old or (date and date > as_of):
            continue
        encoded = model.encode([article])
        found = model.match(encoded, model.keyword_set([keyword]), options.min_score)
        score = float(found.score[0]) if len(found.score) else 0.0
        if article.id in pinned:
            cost, reason = -math.inf, "pin"
        elif score and not (verdict and verdict.dropped):
            age = (
                date.timestamp() / options.half_life.total_seconds()
                if date and options.half_life
                else 0
            )
            cost = -math.log2(score) - age - math.log2(verdict.boost if verdict else 1)
            reason = "mention" if found.in_title[0] + found.in_body[0] else "similar"
        else:
            continue
        item = Item(article.id, score, reason, article.title, article.url, article.source, date)
        card = Card.of(article, signatures(encoded.documents.passages)[0])
        rows.append((cost, article.id, item, card))
    shown = []
    for _, _, item, card in sorted(rows):
        if item.reason == "pin" or not any(are_copies(card, other) for _, other in shown):
            shown.append((item, card))
    items = tuple(item for item, _ in shown[: options.top])
    return Listing(keyword=keyword.keyword, model=model.id, items=items)


def plain_verdicts(options, key, clicks, as_of):
    window = range(day_of(as_of - options.feedback_window), day_of(as_of) + 1)
    by_reader, by_article = defaultdict(list), defaultdict(list)
    for click in clicks:
        by_reader[click.keyword, click.item_id, click.user_id] += feedback_from([click])
    for state in (reduce(Feedback.merge, states) for states in by_reader.values()):
        if state.key == key:
            by_article[state.id].append(state)
    return judge(
        {
            article_id: Tally(
                sum(state.seen_day in window for state in states),
                sum(state.exposure for state in states if state.seen_day in window),
                sum(state.clicked_day in window for state in states),
            )
            for article_id, states in by_article.items()
        }
    )


def engine_machine(model, texts, keywords):
    names = st.sampled_from([keyword.keyword for keyword in keywords])
    versions = st.builds(
        lambda article_id, text, published_at, updated_at: Article(
            article_id, *text, published_at=published_at, updated_at=updated_at
        ),
        IDS,
        st.sampled_from(texts),
        TIMES,
        TIMES,
    )
    deletes = st.builds(Article, IDS, updated_at=TIMES, deleted=st.just(True))

    class Engine(RuleBasedStateMachine):
        @initialize(
            options=st.builds(
                ListingSettings,
                top=st.integers(1, 5),
                min_score=st.sampled_from([0, 0.3]),
                half_life=st.sampled_from([None, 3 * DAY]),
                retention=st.sampled_from([None, 5 * DAY]),
                feedback_window=st.just(2 * DAY),
            ),
            shards=st.integers(1, 3),
            first=st.lists(versions, min_size=4, max_size=10),
        )
        def start(self, options, shards, first):
            self.options, self.now, self.catalog = options, NOW, Catalog.of(keywords[:2])
            self.dbs = [sqlite3.connect(":memory:") for _ in range(shards + 1)]
            self.records, self.clicks, self.published = list(in_order(first)), [], {}
            self.restart()
            self.deliver(self.records)

        @rule()
        def restart(self):
            *shard_dbs, db = self.dbs
            self.shards = [ArticleShard(model, d, self.options, self.catalog) for d in shard_dbs]
            self.listings = Listings(model.id, db, self.options, self.catalog)
            self.published = {}

        @rule(batch=st.lists(versions | deletes, max_size=6), random=st.randoms())
        def articles_arrive_out_of_order_with_repeats(self, batch, random):
            new = list(in_order(batch, len(self.records)))
            self.records += new
            new += random.sample(self.records, 2)
            random.shuffle(new)
            cut = random.randrange(len(new))
            self.deliver(new[:cut])
            self.deliver(new[cut:])

        @rule(
            keyword=st.sampled_from(keywords),
            change=st.sampled_from([{}, {"deleted": True}, {"synonyms": (keywords[0].keyword,)}]),
            while_down=st.booleans(),
        )
        def keyword_changes(self, keyword, change, while_down):
            self.adopt(self.catalog.with_keywords([replace(keyword, **change)]), while_down)

        @rule(
            edit=st.builds(
                Edit, IDS, st.sampled_from(["pin", "block", "clear"]), st.none() | names, TIMES
            ),
            while_down=st.booleans(),
        )
        def editor_rules(self, edit, while_down):
            self.adopt(self.catalog.with_edits([edit]), while_down)

        @rule(name=names, item=IDS, kind=st.sampled_from(["click", "impression"]))
        def readers_come(self, name, item, kind):
            clicks = [Click(f"u{n}", item, self.now, kind, name, 1) for n in range(160)]
            self.clicks += clicks
            self.listings.apply_feedback(feedback_from(clicks))

        @rule(hours=st.sampled_from([1, 24, 60]))
        def time_passes(self, hours):
            self.now += hours * DAY / 24
            for shard in self.shards:
                self.listings.apply(shard.expire(self.now).matches)
            self.publish()

        @rule()
        def catch_up_and_compare(self):
            for shard in self.shards:
                while shard.scanning:
                    self.listings.apply(shard.scan().matches)
            self.publish()
            assert self.published == recompute(
                model, self.options, self.records, self.catalog, self.clicks, self.now
            )

        def teardown(self):
            if hasattr(self, "listings"):
                self.catch_up_and_compare()

        def deliver(self, records):
            for number, shard in enumerate(self.shards):
                own = [r for r in records if ord(r.article.id) % len(self.shards) == number]
                self.listings.apply(shard.apply(own).matches)
            self.publish()

        def adopt(self, catalog, while_down):
            self.catalog = catalog
            if while_down:
                return self.restart()
            for shard in self.shards:
                shard.retrieval.warm()
                self.listings.apply(shard.set_catalog(catalog).matches)
            return self.listings.set_catalog(catalog)

        def publish(self):
            for key, listing in self.listings.render(self.now).items():
                if listing:
                    self.published[key] = listing.json
                else:
                    del self.published[key]

    return Engine


def test_the_engine_always_agrees_with_a_plain_recomputation(model, sample, monkeypatch):
    monkeypatch.setattr("sakuin.index.heads.SPARE_ENTRIES", 1)
    names = ["糖尿病", "喘息", "肺がん"]
    texts = [("", ""), ("未知語ゾルゲルタ", "ゾルゲルタについて。")]
    for name in names:
        about = [article for article in sample.articles if name in article.title + article.body]
        texts += [(article.title, article.body) for article in about[:4]]
    keywords = [*(Keyword(name) for name in names), Keyword("ゾルゲルタ")]
    run_state_machine_as_test(
        engine_machine(model, texts, keywords),
        settings=settings(
            max_examples=60,
            stateful_step_count=15,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
