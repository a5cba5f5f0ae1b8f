"""Behind a real nginx: set up as the manual prints it, and as by those who have not read it."""

import re
from http.client import HTTPConnection

import pytest
import requests

from service.api.guards import DEFAULT_RATE
from tests.client import Api
from tests.helpers import ROOT
from tests.servers import Nginx, Web, until

pytestmark = pytest.mark.slow
MANUAL = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[1]
AT_THE_ROOT = re.sub(".*X-Forwarded-Prefix.*", "", MANUAL).replace("/cards", "")
BARE = "server { listen 80; location / { proxy_pass http://127.0.0.1:8000; } }"
DEBIAN = BARE.replace("proxy_pass", "include /etc/nginx/proxy_params; proxy_pass")
WAR = {"game": "war", "players": 2}


def test_under_a_sub_path_every_address_leads_back_through_the_proxy(tmp_path, redis_url):
    with (
        Web(tmp_path, redis_url, CARDFOLD_TRUSTED_PROXIES=1) as web,
        Nginx(tmp_path, MANUAL, web.url) as nginx,
    ):
        site, api = Api(nginx.url), Api(f"{nginx.url}/cards")
        for route, body in {"/v1/games": WAR, "/v1/simulations": WAR | {"games": 1}}.items():
            created = api.post(route, body)
            assert site.get(created.headers["Location"]).ok["id"] == created.ok["id"]
        assert api.get("/openapi.json").ok["servers"] == [{"url": "/cards"}]
        for docs in ("/docs", "/docs/"):
            addresses = re.findall(r'(?:src=|href=|"url": )"(.*?)"', api.get(docs).content.decode())
            assert [site.get(address).status for address in addresses] == [200] * 7
        assert [api.get(path).status for path in ("/metrics", "//metrics/", "")] == [404, 404, 200]

        game = api.create()
        stream = game.stream(0)
        assert [next(stream)["seq"], next(stream)["seq"]] == [1, 2]
        game.play(moves=1)
        assert next(stream)["seq"] == 3
        stream.close()
        until(lambda: "/stream" in (tmp_path / "cardfold.log").read_text())
        assert game.tokens[0] not in (tmp_path / "cardfold.log").read_text()


def test_each_client_has_its_own_limit_and_cannot_name_another(tmp_path, redis_url):
    def create(source, claimed):
        client = HTTPConnection("127.0.0.1", nginx.port, source_address=(source, 0))
        body = '{"game": "war", "players": 2}'
        client.request("POST", "/cards/v1/games", body, {"X-Forwarded-For": claimed})
        with client.getresponse() as reply:
            client.close()
            return reply.status

    with (
        Web(tmp_path, redis_url, CARDFOLD_TRUSTED_PROXIES=1, CARDFOLD_RATE_LIMIT=1) as web,
        Nginx(tmp_path, MANUAL, web.url) as nginx,
    ):
        assert create("127.0.0.2", "192.0.2.1") == create("127.0.0.3", "192.0.2.1") == 201
        assert create("127.0.0.2", "192.0.2.2") == 429


@pytest.mark.parametrize("site", [BARE, DEBIAN], ids=["bare", "Debian's"])
def test_a_proxy_that_was_not_declared_is_not_taken_for_a_local_client(tmp_path, redis_url, site):
    with Web(tmp_path, redis_url) as web, Nginx(tmp_path, site, web.url) as nginx:
        created = [
            requests.post(f"{nginx.url}/v1/games", json=WAR) for _ in range(DEFAULT_RATE + 1)
        ]
        assert [reply.status_code for reply in created] == [201] * DEFAULT_RATE + [429]
        assert Api(web.url).post("/v1/games", WAR).ok
        assert web.log.read_text().count("CARDFOLD_TRUSTED_PROXIES") == 1


@pytest.mark.parametrize(
    ("site", "other_port"), [(AT_THE_ROOT, 403), (DEBIAN, 201)], ids=["the manual's", "Debian's"]
)
def test_the_page_may_post_over_plain_http_and_no_other_site(tmp_path, redis_url, site, other_port):
    def status(origin, **more):
        headers = {"Host": "cards.example:8080", "Origin": origin} | more
        return Api(nginx.url).post("/v1/games", WAR, headers=headers).status

    with Web(tmp_path, redis_url) as web, Nginx(tmp_path, site, web.url) as nginx:
        assert status("http://cards.example:8080") == 201
        assert status("http://other.example:8080") == status("null") == 403
        assert status("http://cards.example:81") == other_port
        assert status("https://cards.example:81", **{"Sec-Fetch-Site": "same-site"}) == 403


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        ("192.0.2.1:4711", "192.0.2.1:4712", "192.0.2.2:4711"),
        ("[2001:db8::1]:4711", "2001:db8::2", "[2001:db8:1::1]"),
        ("10.0.0.1, 192.0.2.1:1", '"192.0.2.1"', "192.0.2.1,192.0.2.2:1"),
    ],
)
def test_a_forwarded_address_may_have_a_port(api_with, one, same, other):
    api = api_with(trusted_proxies=1, rate_limit=1)
    sent = [api.post("/v1/games", WAR, headers={"X-Forwarded-For": a}) for a in (one, same, other)]
    assert [reply.status for reply in sent] == [201, 429, 201]


@pytest.mark.parametrize(
    ("trusted", "prefix", "root"),
    [(1, "/a/b/", "/a/b"), (0, "/a", ""), (1, "//other.example", ""), (1, "/a/..", "")],
)
def test_a_prefix_is_a_path_from_a_trusted_proxy(api_with, trusted, prefix, root):
    api = api_with(trusted_proxies=trusted)
    created = api.post("/v1/games", WAR, headers={"X-Forwarded-Prefix": prefix})
    assert created.headers["Location"] == f"{root}/v1/games/{created.ok['id']}"
