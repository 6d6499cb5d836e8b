import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from sakuin_stream.kafka import LocalKafka
from tests.kafka.conftest import jars  # noqa: F401
from tests.kafka.web.client import cluster_with
from tests.kafka.workers import WorkerProcess

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(worker):
    """It starts after the worker, whose set-up cannot run inside Playwright's event loop."""
    path = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if path is None and os.environ.get("CI", "").lower() not in ("true", "1"):
        pytest.skip("The console's tests need chromium or google-chrome on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def site(jars, sample):  # noqa: F811
    with LocalKafka() as kafka:
        yield cluster_with(kafka.connection, sample.articles[:300])


@pytest.fixture(scope="module")
def worker(site, model_dir, tmp_path_factory):
    with WorkerProcess(site, model_dir, tmp_path_factory.mktemp("worker") / "state") as worker:
        yield worker.wait_ready().wait_caught_up()


@pytest.fixture
def page(browser, worker):
    """A signed-in editor's tab. A script error, a dialog or a CSP breach fails the test."""
    with browser.new_context(base_url=worker.url, locale="en-US") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.goto(f"/login#token={worker.token}")
        page.get_by_label("Your name").fill("night desk")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        yield page
        assert faults == []
