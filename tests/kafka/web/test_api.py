from concurrent.futures import ThreadPoolExecutor

import pytest

from sakuin import Indexer
from sakuin.events import Article, Keyword
from sakuin_stream.kafka import Replay, read_listings, send
from tests.kafka.web.client import Client, cluster_with
from tests.kafka.workers import WorkerProcess, until

KEYWORD = "糖尿病"
ODD = Article("a/b?c%2F{d}", '糖尿病と C/C++? 100% "OR" {x}', "糖尿病の記録。")


@pytest.fixture(scope="module")
def articles(sample):
    return [*sample.articles[:300], ODD]


@pytest.fixture(scope="module")
def site(broker, articles):
    return cluster_with(broker.connection, articles)


@pytest.fixture(scope="module")
def clients(site, model_dir, tmp_path_factory):
    """Two workers with a shard each. Each has made its own token."""
    folder = tmp_path_factory.mktemp("workers")
    with (
        WorkerProcess(site, model_dir, folder / "one") as one,
        WorkerProcess(site, model_dir, folder / "two") as two,
    ):
        workers = [one.wait_ready(), two.wait_ready()]
        until(lambda: all(w.metric("sakuin_index_articles") for w in workers), "a shard each")
        one.wait_caught_up()
        both = [Client(worker) for worker in workers]
        until(lambda: all(c.get("search", q=KEYWORD).status == 200 for c in both), "the peers")
        yield both


@pytest.fixture
def api(clients):
    return clients[0]


def test_every_worker_serves_the_listing_as_published(clients, site):
    for client in clients:
        reply = client.get("listings", KEYWORD)
        assert reply.content == read_listings(site)[KEYWORD]
        known = {"If-None-Match": reply.headers["ETag"]}
        assert client.get("listings", KEYWORD, headers=known).status == 304
        assert client.get("listings", "喘息", headers=known).status == 200


def test_keywords_are_searched_and_paged(api, model):
    first, second = (api.get("keywords", limit=3, offset=offset).json for offset in (0, 3))
    assert first["total"] >= len(model.keywords)
    assert first["keywords"] + second["keywords"] == api.get("keywords", limit=6).json["keywords"]
    found = api.get("keywords", q=KEYWORD).json["keywords"][0]
    assert (found["keyword"], found["size"]) == (KEYWORD, len(api.get("listings", KEYWORD).ids))
    assert found["changed_at"]


def test_queries_reach_the_shards_of_both_workers(clients, model, articles):
    one, two = clients
    indexer = Indexer(model)
    indexer.add(articles)
    subject = one.get("listings", KEYWORD).ids[0]
    until(lambda: one.get("search", q=KEYWORD).json == two.get("search", q=KEYWORD).json)
    related = one.get("articles", subject, "related")
    assert related.json == two.get("articles", subject, "related").json
    assert len(set(related.ids) & {item.id for item in indexer.related(subject)}) >= 7
    for client in clients:
        explanation = client.get("explain", keyword=KEYWORD, id=subject).json
        assert (explanation["step"], explanation["placement"]["position"]) == ("listed", 1)
        assert explanation["evidence"]["score"] == indexer.explain(KEYWORD, subject).evidence.score
        assert client.get("articles", ODD.id).json["article"]["title"] == ODD.title


@pytest.mark.parametrize("keyword", ["C/C++?", "100%", '"OR"', "{x}"])
def test_a_keyword_may_hold_any_character(clients, keyword):
    one, two = clients
    until(lambda: ODD.id in two.get("search", q=keyword, limit=100).ids, "the lookup", 30)
    assert one.get("listings", keyword).status == 404
    assert one.write("POST", "keywords", keyword=keyword).status == 201
    until(lambda: ODD.id in one.get("listings", keyword).ids, "the new page")
    assert two.write("DELETE", "keywords", keyword).status == 200
    assert two.get("listings", keyword).status == 404


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [("ニボルマブ", "オプジーボ"), ("糖尿病 ぬるぽ", KEYWORD), ("血糖値", "血糖")],
)
def test_a_phrase_that_finds_nothing_is_reworded(api, phrase, meant):
    until(lambda: api.get("search", q=phrase).ids == api.get("search", q=meant).ids != [])
    found = api.get("search", q=phrase).json
    assert found["keyword"] == phrase
    assert {item["reason"] for item in found["items"]} == {"similar"}


@pytest.mark.parametrize("phrase", ["ぬるぽがっ", "喘息 ぬるぽがっぬるぽがっ", "X++"])
def test_a_phrase_that_is_mostly_unknown_finds_nothing(api, phrase):
    assert api.get("search", q=phrase).ids == []


def test_two_editors_do_not_overwrite_each_other(clients):
    one, two = clients
    seen = {"If-Match": one.write("PUT", "keywords", "用語", type="term").headers["ETag"]}
    names = [f"別名{letter}" for letter in "abcdefgh"]

    def add(number):
        return clients[number % 2].write("PATCH", "keywords", "用語", add_synonyms=[names[number]])

    with ThreadPoolExecutor(8) as editors:
        assert {reply.status for reply in editors.map(add, range(8))} == {200}
    assert two.write("PUT", "keywords", "用語", headers=seen, synonyms=["x"]).status == 412
    assert two.write("PUT", "keywords", "用語", synonyms=["x"]).status == 409
    latest = two.write("PATCH", "keywords", "用語", remove_synonyms=names[:1])
    assert (sorted(latest.json["synonyms"]), latest.json["type"]) == (names[1:], "term")
    seen = {"If-Match": latest.headers["ETag"]}
    assert one.write("PUT", "keywords", "用語", headers=seen).json["synonyms"] == []


def test_a_change_is_recorded_and_survives_a_fresh_send(api, site):
    api.write("PATCH", "keywords", "喘息", add_synonyms=["asthma"], by="night desk")
    send(site, keywords=[Keyword("喘息")])
    record = [each for each in Replay(site).keywords() if each.keyword == "喘息"][-1]
    assert ("asthma" in record.synonyms, record.by, bool(record.at)) == (True, "night desk", True)


def test_pin_block_and_clear(api):
    def rule(action, **fields):
        return api.write("POST", "edits", id=ODD.id, action=action, **fields).status

    def first():
        return api.get("listings", "喘息").ids[0]

    assert rule("pin", keyword="喘息", until="2001-01-01T00:00:00Z") == 400
    assert rule("pin", keyword="喘息", until="2101-01-01T00:00:00Z") == 200
    until(lambda: first() == ODD.id, "the pin")
    assert rule("block") == 200
    until(lambda: first() != ODD.id, "the block")
    assert api.get("explain", keyword="喘息", id=ODD.id).json["step"] == "blocked"
    assert [edit["action"] for edit in api.get("edits", id=ODD.id).json["edits"]] == [
        "block",
        "pin",
    ]
    assert rule("pin") == 409
    assert rule("clear") == 200
    until(lambda: first() == ODD.id, "the pin again")
    assert rule("clear", keyword="喘息") == 200


def test_bad_requests_get_a_cause(api):
    token = {"Authorization": f"Bearer {api.token}"}
    for reply, status, cause in [
        (api.get("search"), 400, "q: Field required"),
        (api.get("search", q=" "), 400, "nothing to search for"),
        (api.get("keywords", offset=10**30), 400, "offset"),
        (api.get("search", q="あ" * 600), 400, "limit"),
        (api.get("keywords", offset=-1), 400, "offset"),
        (api.get("articles", "nope", "related"), 404, "No article"),
        (api.get("explain", keyword="nope", id=ODD.id), 404, "not a keyword"),
        (api.get("nope"), 404, "Not Found"),
        (api.write("POST", "keywords", keyword="x", synonym=["y"]), 400, "synonym"),
        (api.write("POST", "edits", id="x", action="pin", keyword="nope"), 404, "not a keyword"),
        (api.request("POST", "api", "edits", body=b"{", headers=token), 400, "JSON"),
    ]:
        assert (reply.status, cause in reply.json["error"]) == (status, True), reply.content


def test_writes_need_this_workers_token(clients):
    one, two = clients
    for headers in {}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {two.token}"}:
        for path in ("api", "keywords"), ("new",), ("internal", "State"):
            assert one.request("POST", *path, body={"keyword": "x"}, headers=headers).status == 401


@pytest.mark.parametrize("headers", [{"Host": "site.example"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_reads_by_another_name_or_through_a_proxy_need_the_token(api, headers):
    assert api.get("keywords", headers=headers).status == 401
    assert KEYWORD.encode() not in api.request("GET", headers=headers).content
    assert api.request("GET", "healthz", headers=headers).status == 200
    token = {"Authorization": f"Bearer {api.token}"}
    assert api.get("keywords", headers=headers | token).status == 200


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://site.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_another_site_is_refused_even_with_the_token(api, headers):
    assert api.get("keywords", headers=headers).status == 403
    assert api.write("POST", "keywords", headers=headers, keyword="x").status == 403


def test_the_openapi_document_describes_the_routes(api):
    document = api.get("openapi.json").json
    search = document["paths"]["/api/search"]["get"]
    assert [p["name"] for p in search["parameters"] if p.get("required")] == ["q"]
    schema = search["responses"]["200"]["content"]["application/json"]["schema"]
    listing = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    assert listing["properties"].keys() == api.get("search", q=KEYWORD).json.keys()
