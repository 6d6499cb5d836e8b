"""The demo's four steps, and what it says at each."""

import math
import os
import sys
import threading
import time
import webbrowser
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from heapq import nlargest
from pathlib import Path

from rich.live import Live
from rich.text import Text

import sakuin
from sakuin.index.backfill import Backfill
from sakuin.index.settings import ListingSettings
from sakuin.index.versions import in_order
from sakuin.model import Model
from sakuin_stream.cli.inputs import open_inputs
from sakuin_stream.cli.options.common import Reading
from sakuin_stream.cli.output import out, printable, progress
from sakuin_stream.cli.tables.pages import page_table
from sakuin_stream.demo.cases import cases_table
from sakuin_stream.demo.live import Feed, open_feed
from sakuin_stream.demo.sample import make_sample
from sakuin_stream.demo.site import Site, claim_folder, hold_back, write_records, write_sample
from sakuin_stream.demo.worker import ChildWorker, child_worker
from sakuin_stream.kafka import Cluster, LocalKafka, send
from sakuin_stream.kafka.jars import KAFKA_VERSION, missing_jars

_MODEL = "model"
_SAMPLE_PAGES = ("糖尿病", "肺がん")
_ROWS_SHOWN = 5
_SECONDS_EACH_WATCHED, _SECONDS_EACH_PIPED = 2.0, 0.04


def prepare(
    articles: Path | None,
    keywords: Path | None,
    clicks: Path | None,
    folder: Path | None,
    reading: Reading,
) -> tuple[Site, Path]:
    if articles:
        _step(1, "Read your files")
        with open_inputs(reading) as inputs:
            names = [*inputs.keywords(keywords)]
            site = hold_back([*inputs.articles(articles)], names, [*inputs.clicks(clicks)])
        folder = claim_folder(folder)
    else:
        _step(1, "Write a synthetic sample: a made-up Japanese medical news site")
        site, folder = make_sample(datetime.now(UTC)), claim_folder(folder)
        write_sample(site, folder)
        _note(f"Copy the shape of the files in {folder} for your own data.")
    _note(
        f"{len(site.articles):,} articles, {len(site.keywords):,} keywords and "
        f"{len(site.clicks):,} clicks. {len(site.new_articles):,} newer articles are held back."
    )
    return site, folder


def train(site: Site, folder: Path) -> Model:
    _step(2, "Train a model, with no labels")
    start = time.monotonic()
    with progress() as stages:
        model = sakuin.train(site.articles, site.keywords, site.clicks, progress=stages)
    model.save(folder / _MODEL)
    _note(f"Model {model.id} took {time.monotonic() - start:.0f} s, and is in {folder / _MODEL}.")
    return model


def backfill(site: Site, model: Model, folder: Path, *, is_sample: bool) -> None:
    _step(3, "Backfill: a page for every keyword, with no broker")
    with progress() as stages:
        stages("Scoring the articles")
        run = Backfill.of(folder / _MODEL, in_order(site.articles), [], [], ListingSettings())
    with closing(run):
        run.add_clicks(site.clicks)
        pages = [page.listing() for page in run.pages(datetime.now(UTC))]
    write_records(pages, folder / "listings.jsonl")
    _note(f"{len(pages):,} listings are in {folder / 'listings.jsonl'}.")
    if is_sample:
        shown = [page for page in pages if page.keyword in _SAMPLE_PAGES]
    else:
        shown = nlargest(3, pages, key=lambda page: sum(item.score for item in page.items))
    for page in shown:
        out.print("", page_table(page, _ROWS_SHOWN))
    if is_sample:
        out.print("", cases_table(site, model, sakuin.train(site.articles, site.keywords)))


def stream(site: Site, folder: Path, web: str | None, *, watch: bool, browser: bool) -> None:
    _step(4, "Stream new articles and clicks through Apache Kafka")
    with ExitStack() as stack:
        with progress() as stages:
            fetching = "Fetching (once) and starting" if missing_jars() else "Starting"
            stages(f"{fetching} Apache Kafka {KAFKA_VERSION}")
            cluster = Cluster(stack.enter_context(LocalKafka()).connection, partitions=1)
            stages("Sending the archive")
            send(cluster, articles=site.articles, clicks=site.clicks)
            stages("Starting a worker, which indexes the archive")
            child = child_worker(cluster, folder / _MODEL, folder / "worker.log", web)
            worker = stack.enter_context(child)
            worker.catch_up()
            feed = stack.enter_context(open_feed(worker))
        _note(f"Kafka is on {cluster.connection.broker}, and a worker has indexed the archive.")
        if watch:
            with suppress(KeyboardInterrupt):
                _watch(site, feed, _offer_console(worker, browser))
        else:
            for _ in feed.play(site, _SECONDS_EACH_PIPED):
                pass
            out.print(*feed.board.lines(), feed.board.summary(), sep="\n", soft_wrap=True)
    _note(f"Kafka and the worker have stopped. The files stay in {folder}.")


def _offer_console(worker: ChildWorker, browser: bool) -> Text:
    broker = worker.cluster.connection.broker
    _note(f"From another terminal, try: sakuin listings --broker {broker}")
    if not (url := worker.url()):
        return Text("Ctrl-C stops everything.")
    # The browser gets no token: any user of a machine can read its command lines.
    _note(f"To pin and block, sign in at {url}/login#token={worker.token()}")
    if browser and _has_desktop():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    return Text.assemble("Console: ", (url, f"bold link {url}"), "   Ctrl-C stops everything.")


def _has_desktop() -> bool:
    """Without one, Python would start a text browser over our own display."""
    signs = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(map(os.environ.get, signs))


def _watch(site: Site, feed: Feed, footer: Text) -> None:
    with Live(console=out, auto_refresh=False, vertical_overflow="crop") as live:
        for _ in feed.play(site, _SECONDS_EACH_WATCHED):
            live.update(feed.board.screen(out.height, footer), refresh=True)
        footer = Text.assemble("That was the last article. Your edits will show here.\n", footer)
        for _ in feed.follow(math.inf, follow_arrivals=False):
            live.update(feed.board.screen(out.height, footer), refresh=True)


def _step(number: int, title: str) -> None:
    out.print(Text.assemble("\n", (f"{number}/4 ", "cyan"), (title, "bold")))


def _note(text: str) -> None:
    out.print(f"    {printable(text)}", soft_wrap=True)
