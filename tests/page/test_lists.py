"""Finding games and simulations again."""

from playwright.sync_api import expect

from tests.page.visitor import KEEP_TICKET


def test_all_own_games_are_listed_with_those_that_wait_first(visitor, live):
    """The tickets are as the first release stored them."""
    games = [live.create("war", ["human", {"name": f"Friend {n}"}]) for n in range(8)]
    for game in games[1:]:
        assert game.post("/moves", {"type": "flip"}, 0).ok
    won = live.create("war", 2, layout={"hands": [["A"], ["2"]]}).play()
    deleted = live.create("war", 2)
    assert live.call("DELETE", deleted.path, token=deleted.owner).status == 204
    for game in [*games, won, deleted]:
        visitor.keep_ticket(game)
    visitor.open("/")

    rows = visitor.rows("Your games")
    expect(rows).to_have_count(9)
    expect(rows.first).to_contain_text("War Your turnWith Friend 0")
    expect(rows.nth(1)).to_contain_text("Waiting for Friend 7")
    expect(rows.last).to_contain_text("You won")

    assert games[3].post("/moves", {"type": "flip"}, 1).ok
    expect(rows.first).to_contain_text("War Your turnWith Friend 3")
    visitor.link("Replay").first.click()
    expect(visitor.rows("Your finished games")).to_contain_text(["You won"])


def test_a_seat_is_kept_however_many_tickets_follow(visitor, live):
    game = live.create("war", 2)
    visitor.keep_ticket(game)
    visitor.page.evaluate("""async () => {
      const { keepTicket } = await import("/web/lib/memory.js");
      for (let n = 0; n < 600; n++) keepTicket(`old${n}`, { token: "t", finished: true });
    }""")
    assert visitor.page.evaluate("JSON.parse(localStorage['cardfold.tickets']).length") < 600
    visitor.open(f"/game/{game.id}")
    expect(visitor.my_turn).to_be_visible()


def test_the_lobby_shows_every_table(visitor, live):
    players = [{"name": "One of many"}, "open"]
    games = [live.create("war", players, listed=True) for _ in range(105)]
    visitor.open("/")
    expect(visitor.rows("Open tables").filter(has_text="One of many")).to_have_count(105)
    for game in games:
        live.call("DELETE", game.path, token=game.owner)


def test_a_simulation_is_found_after_it_was_closed(visitor):
    visitor.open("/simulate")
    visitor.button("Run").wait_for()
    visitor.fill({"Games": "1e9", "Seed": "lost"})
    visitor.button("Run").click()
    visitor.link("Close").click()
    expect(visitor.rows("Your simulations")).to_contain_text(["of 1,000,000,000 games"])
    visitor.link("Play").click()
    visitor.rows("Your simulations").filter(has_text="Seed: lost").get_by_text("Show").click()
    visitor.button("Stop").click()
    expect(visitor.rows("Your simulations")).to_contain_text(["Cancelled"])


def test_what_the_server_cannot_load_harms_no_list(visitor, live):
    visitor.tolerate("status of 503")
    problem = {"status": 503, "code": "game_unavailable", "detail": "Snap is not loaded."}
    game, run = live.create("war", 2), live.simulate(game="war", players=2, games=5)
    visitor.keep_ticket(game)
    for ticket in [{"id": run["id"]}, {"id": "lost_run"}, {"id": "lost", "game": "snap"}]:
        visitor.page.evaluate(KEEP_TICKET, ticket | {"owner": "o", "at": 0})

    def views(route):
        reply = route.fetch().json()
        reply["results"][0] = {"id": "lost", "view": None, "problem": problem}
        route.fulfill(json=reply)

    visitor.page.route("**/v1/views", views)
    visitor.page.route("**/v1/*/lost*", lambda route: route.fulfill(status=503, json=problem))
    visitor.open("/")
    expect(visitor.rows("Your games")).to_contain_text(["Your turn", "Snap is not loaded."])
    expect(visitor.rows("Your simulations")).to_contain_text(["Finished: 5 games"])
    expect(visitor.problem).to_be_empty()
    visitor.link("Try it").click()
    expect(visitor.heading).to_have_text("That did not work")
    expect(visitor.page.get_by_role("main")).to_contain_text("Snap is not loaded.")
    expect(visitor.contact).to_be_empty()


def test_opening_a_game_leaves_its_date_and_place(visitor, live):
    games = [live.create("war", 2, options={"max_rounds": 1}).play() for _ in range(2)]
    for game in games:
        visitor.keep_ticket(game)
    visitor.open("/")
    rows = visitor.rows("Your games")
    expect(rows).to_have_count(2)
    before = [row.inner_html() for row in rows.all()]
    rows.last.get_by_text("Result").click()
    visitor.score.wait_for()
    visitor.open("/")
    expect(rows).to_have_count(2)
    assert [row.inner_html() for row in rows.all()] == before


def test_a_friends_rematch_shows_on_the_home_screen(visitor, live):
    game = live.create("war", ["human", {"name": "Bo"}], options={"max_rounds": 1}).play()
    visitor.keep_ticket(game)
    visitor.open("/")
    expect(visitor.rows("Your games")).to_have_count(1)
    rematch = game.post("/rematch", None, 1).ok
    expect(visitor.rows("Your games").first).to_contain_text("Your turnA rematch with Bo")
    visitor.link("Resume").click()
    visitor.my_turn.wait_for()
    assert visitor.game_id == rematch["id"]
