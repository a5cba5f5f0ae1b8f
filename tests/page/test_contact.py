"""A network that fails, a browser with many tabs, and a proxy's sub-path."""

import pytest
from playwright.sync_api import expect
from redis import Redis

from service import keys
from service.launch.data_dir import DataDir
from service.launch.private_redis import running_url


@pytest.mark.parametrize("route", ["/", "/game/{game}", "/simulate?runs={run}", "/replay"])
def test_lost_contact_is_shown_and_clears_by_itself(visitor, live, route):
    visitor.tolerate("net::ERR_")
    game = live.create("war", 2)
    run = live.post("/v1/simulations", {"game": "war", "players": 2, "games": 10**9}).ok
    try:
        visitor.open(route.format(game=game.id, run=run["id"]))
        visitor.heading.wait_for()
        visitor.page.context.set_offline(True)
        expect(visitor.contact).to_have_text("No contact with the server. Reconnecting…")
        visitor.page.context.set_offline(False)
        expect(visitor.contact).to_be_empty()
        expect(visitor.problem).to_be_empty()
    finally:
        assert live.post(f"/v1/simulations/{run['id']}/cancel", token=run["owner_token"]).ok


def test_a_screen_that_is_opened_without_contact_comes_by_itself(visitor, live):
    visitor.tolerate("status of 502")
    visitor.page.route("**/v1/**", lambda route: route.fulfill(status=502, body="<h1>Bad</h1>"))
    visitor.open(f"/game/{live.create('war', 2).id}")
    expect(visitor.contact).to_contain_text("No contact")
    visitor.page.unroute("**/v1/**")
    expect(visitor.heading).to_have_text("War: the table")
    expect(visitor.contact).to_be_empty()


def test_a_table_goes_on_after_the_server_was_overloaded(visitor, live):
    visitor.tolerate("status of 503")
    visitor.sit_at(game := live.create("war", 2))
    refusal = {"code": "overloaded", "detail": "The server is crowded."}
    visitor.page.route("**/v1/games/**", lambda route: route.fulfill(status=503, json=refusal))
    assert game.post("/moves", {"type": "flip"}, 1).ok
    expect(visitor.contact).to_contain_text("crowded")
    visitor.page.unroute("**/v1/games/**")
    expect(visitor.log).to_contain_text("Player 2 flips")
    expect(visitor.problem).to_be_empty()


def test_a_table_steps_back_with_a_store_that_has_lost_moves(visitor, live, service):
    game = live.create("war", 2)
    with Redis.from_url(running_url(DataDir(service.log.with_name("data"))), protocol=2) as redis:
        earlier = redis.dump(stream := keys.game(game.id, "events"))
        visitor.sit_at(game)
        visitor.button("Flip").click()
        expect(visitor.log).to_contain_text("You flip")
        redis.restore(stream, 0, earlier, replace=True)
    expect(visitor.log).not_to_contain_text("You flip", timeout=30_000)
    visitor.button("Flip").click()
    expect(visitor.log).to_contain_text("You flip")
    assert game.view()["to_move"] == [1]


def test_a_table_steps_back_if_moves_are_lost_while_it_fetches_them(visitor, live, service):
    game, fetches = live.create("war", 2), []
    with Redis.from_url(running_url(DataDir(service.log.with_name("data"))), protocol=2) as redis:
        earlier = redis.dump(stream := keys.game(game.id, "events"))
        visitor.sit_at(game)
        visitor.button("Flip").wait_for()

        def after_a_failover(route):
            redis.restore(stream, 0, earlier, replace=True)
            fetches.append(route.request.url)
            route.continue_()

        visitor.page.route("**/events?after=2&limit=1", after_a_failover)
        with visitor.page.expect_response(lambda reply: fetches and "/events" not in reply.url):
            assert game.post("/moves", {"type": "flip"}, 1).ok
        visitor.page.unroute("**/events?after=2&limit=1")
    visitor.button("Flip").click()
    expect(visitor.log).to_contain_text("You flip")
    assert len(fetches) == 1
    assert game.view()["to_move"] == [1]


def test_a_move_that_hangs_says_so_and_is_made_once(visitor, live):
    game = live.create("twelve_days", 3)
    visitor.sit_at(game)
    hung = []
    visitor.page.route("**/moves", lambda route: route.continue_() if hung else hung.append(route))
    visitor.move()
    expect(visitor.page.locator(".prompt")).to_have_text("Sending your move…")
    expect(visitor.contact).to_contain_text("has not answered yet")
    assert visitor.contact.bounding_box()["y"] < visitor.cards.first.bounding_box()["y"]
    expect(visitor.log).to_contain_text("You give")
    expect(visitor.contact).to_be_empty()
    assert [event["type"] for event in game.events()].count("gave") == 1


def test_eight_open_games_all_go_on(visitor, live):
    """A browser opens six connections to a host, for all its tabs."""
    games = [live.create("war", 2) for _ in range(8)]
    tabs = [visitor, *(visitor.new_tab() for _ in games[1:])]
    for tab, game in zip(tabs, games, strict=True):
        tab.sit_at(game)
    for tab, game in zip(tabs, games, strict=True):
        assert game.post("/moves", {"type": "flip"}, 1).ok
        expect(tab.log).to_contain_text("Player 2 flips", timeout=5000)
        tab.button("Flip").click()
        expect(tab.log).to_contain_text("You flip", timeout=5000)


def test_the_page_works_under_a_sub_path(visitor, service):
    strays = []

    def proxy(route):
        inside = route.request.url.removeprefix(f"{service.url}/cards/")
        if inside == route.request.url:
            strays.append(inside)
        route.continue_(url=f"{service.url}/{inside}")

    visitor.page.route("**/*", proxy)
    visitor.page.goto("/cards/")
    visitor.page.get_by_role("article", name="War").get_by_text("Play now").click()
    visitor.move()
    expect(visitor.log).to_contain_text("You flip")
    assert visitor.link("API").evaluate("link => link.pathname") == "/cards/docs/"
    assert strays == []
