"""Getting a seat, keeping it and giving it up."""

import pytest
from playwright.sync_api import expect

from tests.client import Api

FLIPS = [{"seat": seat, "type": "flip"} for seat in (0, 1)]


def kinds(game):
    return [player["kind"] for player in game.view()["players"]]


def test_two_tabs_take_one_seat(visitor, live):
    game = live.create("twelve_days", ["human", "open", "open"])
    tabs = [visitor, visitor.new_tab()]
    joins = []
    for tab in tabs:
        tab.page.route("**/seats", lambda route: joins.append(route), times=1)
        tab.open(f"/game/{game.id}")
    for tab in tabs:
        with tab.page.expect_request("**/seats"):
            tab.button("Take a seat").click()
    visitor.wait_until(lambda: len(joins) == 2)
    for route in joins:
        route.fulfill(response=route.fetch())
    for tab in tabs:
        expect(tab.button("Leave my seat")).to_be_visible()
    assert kinds(game) == ["human", "human", "open"]


@pytest.mark.parametrize("free_seats", [1, 2])
def test_a_seat_whose_reply_was_lost_is_found_again(visitor, live, free_seats):
    game = live.create("war", ["human", *["open"] * free_seats])
    visitor.tolerate("net::ERR_")
    visitor.page.route("**/seats", lambda route: (route.fetch(), route.abort()))
    visitor.join(f"/#/game/{game.id}", "Ada")
    expect(visitor.contact).to_contain_text("No contact")
    visitor.field("Your name").or_(visitor.seat(1)).wait_for()
    visitor.page.close()

    visitor = visitor.new_tab()
    visitor.open(f"/game/{game.id}")
    expect(visitor.page.locator("[data-seat='1']")).to_contain_text("Ada")
    expect(visitor.page.locator("[data-seat='1']")).to_contain_text("you")
    assert kinds(game).count("human") == 2


def test_a_seat_can_be_left_and_taken_again(new_visitor, live):
    host, guest = new_visitor(), new_visitor()
    guest.tolerate("status of 401")
    host.open_table("twelve_days", {})
    guest.join(host.page.url, "Nikos")
    other_tab = guest.new_tab()
    other_tab.page.goto(host.page.url)
    expect(other_tab.button("Leave my seat")).to_be_visible()
    guest.button("Leave my seat").click()
    expect(host.page.locator(".chairs .free")).to_have_count(2)
    expect(other_tab.button("Take a seat")).to_be_visible()

    guest.button("Take a seat").click()
    expect(host.page.locator(".chairs .free")).to_have_count(1)
    host.button("Start now").click()
    expect(guest.my_turn).to_contain_text("Give a card")
    expect(guest.log).to_contain_text("Seat 2 is free again.")


def test_the_host_can_close_the_table(new_visitor, live):
    host, guest = new_visitor(), new_visitor()
    for visitor in (host, guest):
        visitor.tolerate("status of 404")
    host.open_table("war", {})
    guest.join(host.page.url, "Nikos")
    guest.my_turn.wait_for()
    expect(guest.button("Close the table")).to_have_count(0)
    for answer in ("Cancel", "Close it"):
        assert live.get(f"/v1/games/{guest.game_id}").ok
        host.button("Close the table").click()
        host.button(answer).click()
    expect(host.heading).to_have_text("Pull up a chair")
    expect(guest.heading).to_have_text("This table has been closed")


def test_the_host_cannot_hurry_a_friend_out(visitor, live):
    visitor.tolerate("status of 409")
    visitor.sit_at(live.create("war", 2))
    visitor.button("Let a bot play for Player 2").click()
    expect(visitor.problem).to_contain_text("Player 2 may still be thinking. Try again in ")


def test_the_host_stands_a_bot_in_for_somebody_who_has_gone(new_visitor, own_server):
    with own_server(CARDFOLD_ABSENT_SECONDS=0) as server:
        host, guest = new_visitor(server.url), new_visitor(server.url)
        game = Api(server.url).create("war", 2)
        host.sit_at(game)
        guest.sit_at(game, 1)
        host.button("Let a bot play for Player 2").click()
        expect(guest.page.get_by_text("A bot is playing for you.")).to_be_visible()
        guest.button("Take my seat back").click()
        expect(guest.my_turn).to_be_visible()
        for visitor in (host, guest):
            visitor.page.close()


def test_a_rematchs_link_leads_to_ones_own_seat(visitor, live):
    game = live.create("war", 2, options={"max_rounds": 1})
    visitor.sit_at(game, 1)
    visitor.open("/")
    for _ in range(2):  # this browser never sees the first rematch
        game.play()
        game.id = game.post("/rematch", {}, 0).ok["id"]
        game.path = f"/v1/games/{game.id}"
    visitor.open(f"/game/{game.id}")
    visitor.button("Flip").click()
    expect(visitor.log).to_contain_text("You flip")
    assert game.view()["to_move"] == [0]


def test_the_terms_are_shown_before_joining(visitor, live):
    players = [{"name": "Sharper"}, "open"]
    more = {"move_seconds": 90, "allow_autoplay": False, "options": {"jokers": True}}
    live.create("war", players, seed="known", moves=FLIPS, listed=True, **more)
    terms = [
        "Whoever opened this table knows the cards.",
        "1 move will be made in your name at the deal, and may decide the game.",
        "1 minute and 30 seconds for each move, or a random one is made for you.",
        "No bot may play for a person.",
        "Jokers: yes.",
    ]
    visitor.open("/")
    row = visitor.rows("Open tables").filter(has_text="Sharper")
    expect(row).to_contain_text(" ".join(terms))
    row.get_by_text("Join").click()
    expect(visitor.page.locator(".terms li")).to_have_text(terms)
    visitor.button("Take a seat").click()
    visitor.my_turn.wait_for()
    expect(visitor.page.get_by_role("button", name="Let a bot play")).to_have_count(0)

    visitor.open(f"/game/{live.create('war', ['human', 'open']).id}")
    visitor.button("Take a seat").wait_for()
    expect(visitor.page.locator(".terms li")).to_have_count(0)


def test_the_score_says_who_had_a_bot_play(visitor, live):
    game = live.create("twelve_days", ["human", "random", "random"]).play(moves=4)
    assert game.post("/autoplay", {"bot": "greedy"}, 0).ok
    visitor.open(f"/game/{game.id}")
    expect(visitor.page.locator(".stand-ins")).to_have_text(
        "A bot or the clock made 20 moves for Player 1."
    )


def test_names_can_be_seen_and_told_apart(visitor, live):
    typed = ["  ", "\u200b\u3164", "Ada", " \u202eada\u200b", "👩\u200d💻  Bo", "Player 1"]
    game = live.create("twelve_days", [{"name": name} for name in typed])
    visitor.open(f"/game/{game.id}")
    shown = ["Player 1 (1)", "Player 2", "Ada (3)", "ada (4)", "👩\u200d💻 Bo", "Player 1 (6)"]
    for seat, name in enumerate(shown):
        assert visitor.seat(seat).locator("bdi").text_content() == name
    expect(visitor.page.get_by_text("You are watching this game.")).to_be_visible()


def test_each_tab_sits_down_under_the_name_typed_in_it(visitor, live):
    games = [live.create("war", ["human", "open"]) for _ in range(2)]
    tabs = {"Ada": visitor, "Bo": visitor.new_tab(), "Cy": visitor.new_tab()}
    routes = ["/new/war", *(f"/game/{game.id}" for game in games)]
    for (name, tab), route in zip(tabs.items(), routes, strict=True):
        tab.open(route)
        tab.field("Your name").fill(name)
    for name, tab in tabs.items():
        tab.field("Your name").press("Enter")
        expect(tab.page.locator("[data-seat]:has(small:text('you')) bdi")).to_have_text(name)
