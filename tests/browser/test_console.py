import re
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from sakuin.events import Article, parse_listing
from sakuin_stream.kafka import Replay, read_listings, send
from sakuin_stream.web.rendering import link
from tests.kafka.commands import produce
from tests.kafka.workers import until

KEYWORD = "糖尿病"
PAGE = link("/page", keyword=KEYWORD)


def publish(site, article_id, title, **fields):
    body = "糖尿病の治療ではインスリンで血糖を管理する。糖尿病の専門医が解説する。"
    send(
        site, articles=[Article(article_id, title, body, published_at=datetime.now(UTC), **fields)]
    )


def published_ids(site):
    return [item.id for item in parse_listing(read_listings(site)[KEYWORD]).items]


def test_a_new_article_appears_without_a_reload(page, site):
    page.get_by_label("Filter").fill(KEYWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=KEYWORD, exact=True).click()
    expect(page.locator(".item").first).to_be_visible()
    page.evaluate("window.sameDocument = true")
    publish(site, "live", "速報 糖尿病の新薬")
    expect(page.locator('[data-id="live"] .title mark')).to_have_text(KEYWORD)
    assert page.evaluate("window.sameDocument")


def test_a_block_reaches_the_topic_and_can_be_undone(page, site):
    page.goto(PAGE)
    item = page.locator(".item").first
    article_id = item.get_attribute("data-id")
    item.locator("summary").click()
    item.get_by_role("button", name="Block").click()
    until(lambda: article_id not in published_ids(site), "the block")
    expect(page.locator(f'[data-id="{article_id}"]')).to_have_count(0)
    expect(page.locator("#edits")).to_contain_text("by night desk")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.locator(f'[data-id="{article_id}"]')).to_have_count(1)


def test_markup_and_script_urls_stay_text(page, site):
    title = '糖尿病 <img src=x onerror=alert(1)><script>alert(2)</script> "{{7*7}}'
    publish(site, '"><b>', title, url="javascript:alert(3)", source="<i>wire</i>")
    page.goto(PAGE)
    page.get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    for address in page.url, PAGE, link("/explain", keyword=KEYWORD, id='"><b>'):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(title)
        expect(page.locator('main img, main script, main i, [href^="javascript"]')).to_have_count(0)


@pytest.mark.parametrize("keyword", ["A/B?c=1&d#e", "50% 'off' \"NOT\" x*", "../x"])
def test_an_odd_keyword_is_previewed_added_and_removed(page, site, keyword):
    publish(site, keyword, f"特集 {keyword} とは")
    page.get_by_role("link", name="Add keyword").click()
    page.get_by_label("Keyword", exact=True).fill(keyword)

    def previewed():
        page.get_by_role("button", name="Preview").click()
        page.wait_for_load_state()
        return page.get_by_role("link", name=f"特集 {keyword} とは").count()

    until(previewed, "the preview")
    assert keyword not in read_listings(site)
    page.get_by_role("button", name="Add keyword").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(keyword)
    expect(page.get_by_role("link", name=f"特集 {keyword} とは")).to_be_visible()
    page.get_by_role("button", name="Remove keyword").click()
    until(lambda: keyword not in read_listings(site), "the removal")


def test_a_stale_form_does_not_overwrite_another_editor(page):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(link("/page", keyword="喘息"))
    for tab, synonym in (other, "asthma"), (page, "ぜんそく"):
        tab.get_by_label("Synonyms").fill(synonym)
        tab.get_by_role("button", name="Save").click()
        tab.wait_for_load_state()
    expect(page.get_by_role("alert")).to_contain_text("Someone else changed this first")
    assert page.request.get("/api/keywords/喘息").json()["synonyms"] == ["asthma"]


def test_the_keyboard_leads_to_an_article_with_its_tags_and_related(page):
    page.keyboard.press("/")
    page.keyboard.type(KEYWORD + "\n")
    page.wait_for_url(re.compile("/search"))
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("#tags a").first).to_be_visible()
    expect(page.locator("#related .item").first).to_be_visible()


def test_rejects_and_plots(page, site):
    page.goto("/rejects")
    expect(page.locator("main")).to_contain_text("No record has been refused")
    produce(site.connection, site.topics.articles, [b"<b>not json</b>"])
    expect(page.locator("#rejects")).to_contain_text(re.compile("not valid JSON.*<b>not json</b>"))
    page.goto("/status")
    expect(page.locator("polyline")).to_have_count(2)


def test_every_page_fits_a_phone_in_japanese(page):
    article_id = page.request.get(f"/api/listings/{KEYWORD}").json()["items"][0]["id"]
    page.get_by_role("link", name="日本語").click()
    page.set_viewport_size({"width": 360, "height": 700})
    for address, text in [
        ("/", "最終更新"),
        ("/?q=nothing", "該当するキーワードはありません"),
        (PAGE, "固定と非表示"),
        ("/new", "追加する前に"),
        (link("/search", q="ぬるぽがっ"), "見つかりませんでした"),
        (link("/article", id=article_id), "関連記事"),
        (link("/explain", keyword=KEYWORD, id=article_id), "ページの1番目"),
        ("/status", "スループット"),
        ("/page?keyword=nothing", "見つかりません"),
    ]:
        page.goto(address)
        expect(page.locator("main")).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_signing_in_takes_the_token_and_stays_on_this_site(page, worker):
    page.get_by_role("button", name="Sign out").click()
    page.goto(PAGE)
    expect(page.get_by_role("button", name="Save")).to_have_count(0)
    page.goto(link("/login", next="//site.invalid/"))
    page.get_by_label("Your name").fill("night desk")
    for token in "wrong", worker.token:
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_load_state()
        expect(page.get_by_role("alert")).to_have_count(1 if token == "wrong" else 0)
    assert page.url == worker.url + "/"


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<body>Another site")


def test_another_sites_page_can_neither_read_nor_write(page, worker, site):
    with ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}")  # it shares the console's cookies
        server.shutdown()
    read = "url => fetch(url, {credentials: 'include'}).then(r => r.text(), () => 'refused')"
    assert page.evaluate(read, worker.url + "/api/keywords") == "refused"
    page.set_content(
        f'<form method="post" action="{worker.url}/edits"><input name="id" value="forged">'
        '<button name="action" value="block">Go</button></form>'
    )
    page.get_by_role("button").click()
    expect(page.get_by_role("alert")).to_contain_text("other sites are refused")
    assert "forged" not in [edit.id for edit in Replay(site).edits()]
