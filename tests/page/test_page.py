"""What holds for the page as a whole."""

import gzip

from playwright.sync_api import expect

from tests.client import Api
from tests.helpers import ROOT
from tests.page.helpers import PHONE, TOO_WIDE


def test_all_of_the_page_is_sent_in_under_120_kb(api):
    web, sent = ROOT / "service" / "web", 0
    for path in (path for path in web.rglob("*") if path.is_file()):
        reply = api.get(f"/web/{path.relative_to(web)}", headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(reply.content) == path.read_bytes()
        sent += len(reply.content)
    assert 0 < sent < 120_000


def test_no_screen_is_wider_than_a_phone(new_visitor, live):
    visitor = new_visitor(viewport=PHONE)
    players = [{"kind": "random", "name": "W" * 64}] * 6
    game = live.create("twelve_days", players, seed="W" * 256).play()
    simulation = live.simulate(game="twelve_days", players=players, games=9, seed="W" * 256)
    for route, heading in [
        ("/", "Pull up a chair"),
        ("/new/war", "War"),
        (f"/game/{game.id}", "12 Days: the table"),
        (f"/replay/game/{game.id}?at=16", "12 Days: replay"),
        ("/replay", "Watch it again"),
        (f"/simulate?runs={simulation['id']}", "Simulate"),
    ]:
        visitor.open(route)
        expect(visitor.page.get_by_role("heading", level=1)).to_have_text(heading)
        assert not visitor.page.evaluate(TOO_WIDE), route


def test_a_refusal_is_shown_in_words_and_the_form_stays(visitor):
    visitor.tolerate("status of 422")
    visitor.open("/new/twelve_days_of_christmas")
    visitor.button("Open the table").wait_for()
    visitor.fill({"Players": 6, "Hand size": 14})
    visitor.button("Open the table").click()
    expect(visitor.problem).to_contain_text("Hand size: Must be at most 13 with 6 players.")
    visitor.fill({"Hand size": 13})
    visitor.button("Open the table").click()
    expect(visitor.page.get_by_text("Waiting for players")).to_be_visible()
    expect(visitor.problem).to_be_empty()


def test_an_address_that_leads_nowhere_says_so(visitor, live):
    visitor.tolerate("status of 404")
    missing = "0" * 32
    for route, words in [
        ("/nowhere", "There is no page at this address."),
        ("/new/chess", "There is no game called “chess”."),
        (f"/game/{missing}", live.get(f"/v1/games/{missing}").json["detail"]),
        ("/replay/record/cut-off", "This address is damaged."),
    ]:
        visitor.open(route)
        expect(visitor.page.get_by_role("main")).to_contain_text(words)


def test_the_api_key_is_asked_for_once_and_a_shared_replay_needs_none(new_visitor, own_server):
    with own_server(CARDFOLD_API_KEY="sesame") as server:
        host, stranger = new_visitor(server.url), new_visitor(server.url)
        host.tolerate("status of 401", "net::ERR_")  # the server goes before the browsers
        stranger.tolerate("net::ERR_")
        host.open("/replay/seed?game=war&players=2&seed=42")
        for heading, key in [("This server needs a key", "barley"), ("not accepted", "sesame")]:
            expect(host.page.get_by_role("dialog")).to_contain_text(heading)
            host.page.get_by_role("dialog").locator("input").fill(key)
            host.page.keyboard.press("Enter")
        expect(host.slider).to_be_visible()
        host.page.reload()
        expect(host.slider).to_be_visible()

        flips = [{"seat": seat, "type": "flip"} for seat in (0, 1)]
        body = {"game": "war", "players": 2, "layout": {"hands": [["A"], ["2"]]}, "moves": flips}
        game = Api(server.url).post("/v1/games", body, headers={"X-API-Key": "sesame"}).ok
        stranger.open(f"/replay/game/{game['id']}?at=99")
        expect(stranger.caption).to_have_text("Player 1 wins after 1 round.")
