"""A game without a module in the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers import EXAMPLE_GAMES, ROOT
from tests.servers import serving

WEB = ROOT / "service" / "web"


@pytest.fixture
def visitor(visitor):
    """To this visitor's page, 12 Days is unknown."""
    index = (WEB / "games" / "index.js").read_text()
    without = index.replace("{ war, twelve_days, ", "{ war, ")
    assert without != index
    visitor.page.route(
        "**/games/index.js",
        lambda route: route.fulfill(body=without, content_type="text/javascript"),
    )
    return visitor


def state_row(visitor, name):
    return visitor.page.locator(f".state tr:has(th:text-is('{name}')) td")


def test_only_the_games_folder_names_a_game():
    names = re.compile(r"\bwars?\b|twelve|12 days|christmas|\bflip", re.IGNORECASE)
    others = [path for path in WEB.rglob("*.*") if path.parent.name != "games"]
    assert others
    assert [path.name for path in others if names.search(path.read_text())] == []


def test_it_is_played_with_buttons(visitor, live):
    game = live.create("twelve_days", ["human", "random", "random"], seed="plain")
    visitor.sit_at(game)
    view = game.view(0)
    expect(state_row(visitor, "Hand")).to_have_text(", ".join(map(str, view["state"]["hand"])))
    moves = visitor.page.locator(".controls button")
    expect(moves).to_have_text([f"Give {move['card']}" for move in view["legal_moves"]])
    visitor.play_to_the_end()
    visitor.expect_scores(game.view()["result"]["scores"])
    expect(state_row(visitor, "Rounds")).to_have_text("12")


@pytest.mark.parametrize("stored", [True, False])
def test_it_is_replayed_from_the_apis_positions(visitor, live, stored):
    game = live.create("twelve_days", ["random"] * 3, seed="plain").play()
    if stored:
        visitor.open(f"/replay/game/{game.id}")
    else:
        visitor.upload(game.get("/record").content)
    visitor.slider.fill("40")
    visitor.fill({"View": 1})
    hand = game.get("/replay?at=40&seat=1").ok["state"]["hand"]
    expect(state_row(visitor, "Hand")).to_have_text(", ".join(map(str, hand)))
    expect(state_row(visitor, "Hands")).to_have_count(0)
    expect(visitor.log).to_contain_text("Random 2: gave (card ")
    expect(visitor.log).not_to_contain_text("Random 1: gave (")
    visitor.button("To the end").click()
    visitor.expect_scores(game.view()["result"]["scores"])


def test_a_simulation_shows_the_distributions_that_there_are(visitor, live):
    run = live.simulate(game="twelve_days", players=3, games=20)
    visitor.open(f"/simulate?runs={run['id']}")
    expect(visitor.field("Histogram").first).to_contain_text("Gift points of Random 3")


def test_a_game_with_nothing_optional_has_its_forms(visitor, live):
    rules = live.get("/v1/rules").ok
    bare = {"id": "snap", "name": "Snap", "options": {}, "bots": ["random"], "choices": True}
    rules["games"].append(rules["games"][0] | bare | {"players": {"min": 2, "max": 2}})
    visitor.page.route("**/v1/rules", lambda route: route.fulfill(json=rules))
    visitor.tolerate("status of 422")
    visitor.open("/")
    box = visitor.page.get_by_role("article", name="Snap")
    with visitor.page.expect_request("**/v1/games") as sent:
        box.get_by_text("Play now").click()
    assert [player["kind"] for player in sent.value.post_data_json["players"]][1:] == ["random"]

    box.get_by_text("Friends & options").click()
    expect(visitor.field("Seat 2").locator("option")).to_have_text(["A friend", "Random bot"])
    expect(visitor.page.get_by_text("House rules")).to_have_count(0)

    visitor.open("/simulate")
    visitor.field("Game").select_option("snap")
    with visitor.page.expect_request("**/v1/simulations") as sent:
        visitor.button("Run").click()
    assert sent.value.post_data_json["players"] == ["random", "random"]


def test_a_summary_may_lack_any_figure_and_have_its_own_outcomes(visitor, live):
    run = live.simulate(game="twelve_days", players=3, games=20)
    whole = run["summary"] | {"outcomes": {"won": 15, "all_bust": 5}}
    visitor.page.route("**/v1/simulations/*", lambda route: route.fulfill(json=run))
    for number, lacking in enumerate([*({name} for name in whole), set(whole)]):
        run["summary"] = {name: whole[name] for name in whole.keys() - lacking}
        run["seed"] = f"number {number}"
        visitor.open(f"/simulate?runs=run{number}")
        panel = visitor.page.get_by_role("article").filter(has_text=run["seed"])
        expect(panel).to_contain_text("20 games" if "outcomes" in lacking else "All bust: 25.0%")


def test_a_game_of_ones_own_is_played_from_the_home_screen(new_visitor, tmp_path):
    flags = ("--web-workers", 1, "--simulation-workers", 0)
    with serving(tmp_path, *flags, CARDFOLD_GAMES=EXAMPLE_GAMES) as served:
        visitor = new_visitor(served.url)
        visitor.open("/")
        visitor.page.get_by_role("article", name="Goofspiel").get_by_text("Play now").click()
        expect(visitor.page.locator(".controls button")).to_have_count(13)
        bids = visitor.page.locator(".controls button")
        bids.nth(6).hover()
        for count in (1, 2):  # a double click, between whose halves the next bids are offered
            visitor.page.mouse.down(click_count=count)
            visitor.page.mouse.up(click_count=count)
            expect(bids).to_have_count(12)
        bids.first.press("Enter")
        expect(bids).to_have_count(11)
        expect(bids.first).to_be_focused()
        expect(visitor.log.get_by_text("You: bid")).to_have_count(2)
        visitor.play_to_the_end()
        expect(state_row(visitor, "Rounds")).to_have_text("13")
        visitor.page.close()  # or it would miss the server
