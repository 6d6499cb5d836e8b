from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sakuin.evaluation import to_html
from tests.evaluation.conftest import evaluation  # noqa: F401

MARKUP = '</title></svg><img src="gone.png"><b id="stray">{{ 7 * 7 }} &amp;'


@pytest.fixture(scope="module")
def worker():
    """The page is a file, so this module's browser waits for no worker or broker."""


@pytest.mark.parametrize("width", [390, 1200])
def test_the_page_stands_alone_and_shows_text_as_text(browser, evaluation, tmp_path, width):  # noqa: F811
    measure = evaluation.measures[0]
    odd = replace(measure.keywords[0], keyword=MARKUP, first_titles=((MARKUP, True),))
    measure = replace(measure, keywords=(odd, *measure.keywords[1:]))
    path = tmp_path / "report.html"
    path.write_text(to_html(replace(evaluation, measures=(measure,))), "utf-8")

    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        page.get_by_text("Every keyword, Sakuin's weakest first").click()
        expect(page.locator("bdi", has_text=MARKUP)).to_have_text([MARKUP, MARKUP])
        expect(page.locator("circle")).to_have_count(measure.queries)
        assert page.locator("circle title").first.text_content() == MARKUP
        assert page.locator("#stray, img, script").count() == 0
        assert page.locator("polyline").first.bounding_box()["width"] > 50
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert requests == [path.as_uri()]
