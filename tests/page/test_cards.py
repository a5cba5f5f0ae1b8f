"""Games of one's own, with no JavaScript of their own."""

import re

import pytest
from playwright.sync_api import expect

import cardfold
from cardfold import own_games
from tests.client import Api
from tests.helpers import EXAMPLE_GAMES, ROOT
from tests.page.helpers import PHONE, TOO_WIDE
from tests.servers import serving

FILES = f"{EXAMPLE_GAMES}, {ROOT}/examples/hearts.py, {ROOT}/examples/crazy_eights.py"


@pytest.fixture(scope="module")
def served(tmp_path_factory, compiled):
    flags = ("--web-workers", 1, "--simulation-workers", 1)
    with serving(tmp_path_factory.mktemp("own"), *flags, CARDFOLD_GAMES=FILES) as running:
        yield running


@pytest.fixture
def own(served):
    for file in FILES.split(", "):
        own_games.load(file)
    return Api(served.url)


@pytest.fixture
def visitor(new_visitor, served):
    return new_visitor(served.url, viewport=PHONE)


def play_by_touch(visitor):
    actions = visitor.page.locator(".controls .row button")
    while visitor.my_turn.or_(visitor.score).first.wait_for() or not visitor.score.count():
        while not actions.count():
            visitor.page.locator(
                ".hand button[aria-disabled=false][aria-pressed=false]"
            ).first.click()
        with visitor.page.expect_response("**/moves"):
            actions.first.press("Enter")


def test_hearts_is_played_by_touching_cards(visitor, own):
    game = own.create("hearts", ["human", *["random"] * 3], seed=1)
    visitor.sit_at(game)
    expect(visitor.cards).to_have_count(13)
    expect(visitor.my_turn).to_have_text("Pick 3 cards to pass.")
    visitor.page.set_viewport_size(PHONE | {"height": 844})  # a short screen leaves the backs out
    expect(visitor.seat(1).get_by_role("img", name="10 cards in hand")).to_be_visible()
    visitor.page.set_viewport_size(PHONE)
    expect(visitor.page.locator(".controls button")).to_have_count(0)
    for place in (12, 0, 5):
        visitor.cards.nth(place).click()
    three = [game.view(0)["state"]["hands"][0][place] for place in (0, 5, 12)]
    assert not visitor.page.evaluate(TOO_WIDE)
    visitor.button(f"Pass {', '.join(three)}").click()
    expect(visitor.log).to_contain_text("You get the ")
    assert game.view(0)["state"]["gave"][0] == three
    play_by_touch(visitor)
    expect(visitor.score.get_by_role("cell")).to_have_text(
        list(map(str, game.view()["result"]["points"]))
    )
    expect(visitor.log).to_contain_text(re.compile(r"Random \d takes the trick"))
    expect(visitor.page.get_by_role("main")).not_to_contain_text(
        re.compile("Outcome|[wW]inner \\d|leader \\d")
    )


def test_an_eight_asks_for_its_suit_and_piles_are_drawn(visitor, own):
    def has_an_eight(seed):
        return any(
            move.get("suit")
            for move in cardfold.deal("crazy_eights", players=2, seed=seed).legal_moves(0)
        )

    visitor.sit_at(
        own.create("crazy_eights", ["human", "random"], seed=next(filter(has_an_eight, range(99))))
    )
    expect(visitor.page.get_by_role("img", name="Stock: 37 cards")).to_be_visible()
    visitor.page.get_by_role("button", name=re.compile("^8 of")).first.click()
    expect(visitor.page.locator(".controls button")).to_have_count(4)
    play_by_touch(visitor)


def test_a_reveal_is_on_the_table_with_names_and_at_the_chosen_pace(new_visitor, served, own):
    visitor, game = (
        new_visitor(served.url, pace="slow"),
        own.create("goofspiel", ["human", "random"], seed=1),
    )
    visitor.page.clock.install()
    visitor.sit_at(game)
    expect(visitor.my_turn).to_be_visible()
    visitor.page.clock.pause_at(visitor.page.evaluate("Date.now() / 1000 + 3"))
    visitor.button("Bid 13").click()
    expect(visitor.caption).to_contain_text("You: bid")
    visitor.page.clock.run_for(1_200)
    expect(visitor.caption).to_have_text(
        re.compile(r"Revealed \(bids you 13, Random 2 \d+; winner (you|nobody)\)")
    )
    expect(visitor.seat(0).get_by_role("img", name="13")).to_be_visible()
    expect(visitor.page.locator(".state")).to_contain_text(re.compile(r"Scoresyou \d+, Random 2 0"))
    expect(visitor.my_turn).to_have_count(0)
    visitor.page.clock.resume()
    expect(visitor.my_turn).to_be_visible()


def test_a_house_rule_has_its_games_table_and_is_not_explained_by_the_old_rule(visitor, own):
    game = own.create("twelve_days_high_bids", ["human", "random", "random"], seed=1)
    visitor.sit_at(game)
    expect(visitor.cards).to_have_count(12)
    expect(visitor.page.locator(".rules")).to_contain_text("the highest bid wins")
    visitor.play_to_the_end()
    visitor.expect_scores(game.view()["result"]["scores"])
    expect(visitor.log).not_to_contain_text("lowest")


def test_such_a_game_is_analysed(visitor, own):
    game = own.create("goofspiel", ["random"] * 2, seed=1).play()
    visitor.open(f"/replay/game/{game.id}?analysis=new")
    # Its worker has a low priority, so on a busy machine this takes long.
    visitor.page.get_by_role("button", name="Go there").first.click(timeout=300_000)
    expect(visitor.page.get_by_role("note")).to_contain_text("Better: bid")
    visitor.button("Play on from here").click()
    expect(visitor.my_turn).to_be_visible()
