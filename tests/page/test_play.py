"""Playing against bots."""

import re
import time
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.page.helpers import ON_ITS_SIDE, SMALL_PHONE, TOO_WIDE
from tests.servers import until

BOTS = {"Seat 2": "greedy", "Seat 3": "random"}
CHRISTMAS = "twelve_days_of_christmas"


def view_of(live, visitor):
    return live.get(f"/v1/games/{visitor.game_id}").ok


def christmas(live, *hands, players=("human", "random", "random"), **more):
    return live.create(CHRISTMAS, list(players), layout={"hands": hands, "stock": []}, **more)


def test_one_click_starts_a_game(visitor):
    for name in ("War", "12 Days", "12 Days of Christmas"):
        visitor.open("/")
        visitor.page.get_by_role("article", name=name, exact=True).get_by_text("Play now").click()
        expect(visitor.my_turn).to_be_visible()
        expect(visitor.page.get_by_role("heading", level=1)).to_have_text(f"{name}: the table")


@pytest.mark.parametrize(
    ("game", "fields", "column"),
    [
        ("war", {"Seat 2": "greedy", "Max rounds": 5}, "cards_left"),
        ("twelve_days", BOTS, "scores"),
        (CHRISTMAS, BOTS | {"Hand size": 7, "Draw after trick": False}, "cards_left"),
    ],
)
def test_a_game_is_played_to_its_end(visitor, live, game, fields, column):
    visitor.open_table(game, fields)
    visitor.play_to_the_end()
    view = view_of(live, visitor)
    visitor.expect_scores(view["result"][column])
    expect(visitor.score.locator(".winner")).to_have_count(len(view["result"]["winners"]))
    expect(visitor.page.locator(".backs")).to_have_count(0)


@pytest.mark.parametrize("control", ["Flip for me", "Skip to the end"])
def test_war_plays_itself(visitor, live, control):
    visitor.open_table("war", {"Seat 2": "greedy", "Max rounds": 12, "Jokers": True})
    visitor.button(control).click()
    expect(visitor.caption).to_have_text("No winner within the limit of 12 rounds.")
    assert sum(view_of(live, visitor)["result"]["cards_left"]) == 54


def test_moves_that_come_at_once_are_shown_one_by_one(new_visitor, live):
    visitor = new_visitor(pace="normal")
    game = christmas(live, [9, 12], [4, 11], [2, 10], players=("human", "human", "human"))
    visitor.page.clock.install(time=0)
    visitor.page.clock.pause_at(3600)
    visitor.sit_at(game)
    for seat, card in enumerate([9, 4, 2]):
        assert game.post("/moves", {"type": "play", "cards": [card]}, seat).ok

    captions = []

    def watch_a_moment():
        visitor.page.clock.run_for(300)
        captions.append(visitor.caption.inner_text())
        return "leads next" in captions[-1]

    until(watch_a_moment)
    assert list(dict.fromkeys(captions))[-4:] == [
        "You lead a 9.",
        "Player 2 plays a 4.",
        "Player 3 plays a 2.",
        "The 2 is the lowest card, so Player 3 leads next.",
    ]


def test_a_tap_picks_that_card_and_no_other(visitor, live):
    visitor.sit_at(christmas(live, [2, 4, 5, 5, 6, 7, 9], [12], [12]))
    expect(visitor.button("Pass")).to_be_disabled()
    for place, picked in [(1, [4]), (4, [4, 6]), (1, [6]), (6, [9]), (2, [5]), (3, [5, 5])]:
        visitor.cards.nth(place).click()
        assert visitor.hand(picked=True) == picked
        expect(visitor.button("Play cards")).to_have_count(1 if picked == [4, 6] else 0)
    visitor.cards.nth(3).click()
    visitor.button("Pick 4 5 6 7").click()
    visitor.button("Play 4 5 6 7").click()
    expect(visitor.log).to_contain_text("You lead the run 4 5 6 7.")


@pytest.mark.parametrize("how", ["click", "Enter"])
@pytest.mark.parametrize(("lead", "cards"), [([9, 10], [7, 8, 9]), ([9, 9], [7, 7])])
def test_a_lead_is_followed_card_by_card(visitor, live, how, lead, cards):
    moves = [{"seat": 0, "type": "play", "cards": lead}]
    game = christmas(live, [*lead, 12], [*cards, 12], [12], players=["human"] * 3, moves=moves)
    visitor.sit_at(game, 1)
    for place in range(len(cards)):
        card = visitor.cards.nth(place)
        card.click() if how == "click" else card.press(how)
        assert visitor.hand(picked=True) == cards[: place + 1]
    assert game.view()["to_move"] == [1]
    card.press("Enter")
    expect(visitor.caption).to_contain_text(" ".join(map(str, cards)))


def test_cards_that_cannot_follow_cannot_be_picked(visitor, live):
    moves = [
        {"seat": 0, "type": "play", "cards": [12]},
        {"seat": 1, "type": "play", "cards": [1]},
        {"seat": 2, "type": "pass"},
        {"seat": 1, "type": "play", "cards": [6, 6]},
        {"seat": 2, "type": "pass"},
    ]
    visitor.sit_at(christmas(live, [2, 3, 3, 8, 8, 12], [1, 6, 6, 9], [11], moves=moves))
    expect(visitor.my_turn).to_have_text("Play a set of 6s or lower, or pass.")
    assert [card.is_enabled() for card in visitor.cards.all()] == [False, True, True, False, False]


def test_the_keyboard_is_enough_and_the_news_is_announced(visitor, live):
    visitor.sit_at(live.create("twelve_days", ["human", "greedy", "greedy"], seed="keys"))
    card = visitor.hand()[2]
    for key in ["Tab", "ArrowRight", "ArrowRight", "Enter", "Enter"]:
        visitor.page.keyboard.press(key)
    announcer = visitor.page.locator("[aria-live]")
    expect(announcer).to_contain_text(re.compile(rf"You give an? {card}\..*Bid a card"))
    expect(visitor.cards.nth(2)).to_be_focused()


def test_the_focus_follows_a_link_out_of_a_first_screen_that_is_still_loading(visitor, live):
    held = []
    visitor.page.route("**/v1/rules", lambda route: held.append(route), times=1)
    visitor.open("/replay")
    visitor.wait_until(lambda: held)
    visitor.sit_at(live.create("twelve_days", ["human", "greedy", "greedy"], seed="keys"))
    visitor.page.keyboard.press("Tab")
    expect(visitor.cards.first).to_be_focused()


def test_the_first_screen_leaves_the_focus_at_the_top_of_the_page(visitor):
    visitor.open("/replay")
    visitor.heading.wait_for()
    visitor.page.keyboard.press("Tab")
    expect(visitor.page.locator(".brand")).to_be_focused()


def test_a_bot_stands_in_until_the_seat_is_taken_back(visitor, live):
    game = live.create("twelve_days", ["human", "human", "greedy"], seed="away")
    visitor.sit_at(game)
    visitor.button("Let a bot play").click()
    expect(visitor.log).to_contain_text("You give")
    visitor.button("Take my seat back").click()
    expect(visitor.log).to_contain_text("You take the seat back.")
    assert game.post("/moves", game.legal(1), 1).ok
    expect(visitor.my_turn).to_contain_text("Bid a card")


def test_a_reload_resumes_the_game(visitor):
    visitor.open_table("twelve_days", BOTS)
    visitor.move()
    expect(visitor.my_turn).to_contain_text("Bid a card")
    hand, caption = visitor.hand(), visitor.caption.inner_text()
    visitor.page.reload()
    expect(visitor.my_turn).to_contain_text("Bid a card")
    assert (visitor.hand(), visitor.caption.inner_text()) == (hand, caption)

    visitor.link("Play").click()
    visitor.link("Resume").click()
    visitor.move()
    expect(visitor.page.get_by_text("Day 2")).to_be_visible()


def test_the_clock_shows_and_moves_for_whoever_is_late(visitor, live):
    visitor.sit_at(live.create("twelve_days", seed="slow", move_seconds=86_400))
    expect(visitor.page.get_by_role("timer")).to_have_text("24 h")
    hurried = christmas(live, [5], [6], [7], move_seconds=1)
    visitor.open(f"/game/{hurried.id}")
    expect(visitor.log).to_contain_text("Time ran out: Player 1 leads a 5.")


def test_a_late_player_is_told_until_their_next_move(visitor, live):
    visitor.tolerate("status of 404")
    game = live.create("war", 2, move_seconds=2)
    visitor.keep_ticket(game)
    visitor.open(f"/game/{game.id}")
    remark = visitor.page.locator(".remark")
    expect(remark).to_have_text("Your time ran out, so a random move was made for you.")
    until(lambda: visitor.move() and not remark.text_content())
    live.call("DELETE", game.path, token=game.owner)  # or its clock would play on


@pytest.mark.parametrize("hours", [-3, 3])
def test_the_countdown_ignores_the_devices_time(visitor, live, hours):
    visitor.page.clock.set_system_time(time.time() + 3600 * hours)
    visitor.sit_at(live.create("war", 2, move_seconds=600))
    expect(visitor.page.get_by_role("timer")).to_have_text(re.compile(r"^(9:\d\d|10:00)$"))


def test_the_animation_leaves_the_clock_to_the_player(new_visitor, live):
    """The page's timers stand still, but for the one second that it is given."""
    visitor = new_visitor(pace="slow")
    hands = [[card, 12] for card in (2, 3, 4, 5, 6, 7)]
    game = christmas(live, *hands, players=["human"] * 6, move_seconds=15)
    visitor.page.clock.install(time=0)
    visitor.page.clock.pause_at(3600)
    visitor.sit_at(game)
    asked = []
    visitor.page.on("request", lambda request: asked.append(request.url))
    assert game.post("/moves", {"type": "play", "cards": [2]}, 0).ok
    for seat in range(1, 6):
        seq = game.post("/moves", {"type": "pass"}, seat).ok["seq"]
    visitor.wait_until(lambda: any(f"after={seq}&wait" in url for url in asked))
    expect(visitor.my_turn).to_have_count(0)
    visitor.page.clock.run_for(1000)
    expect(visitor.my_turn).to_contain_text("Lead a single card", timeout=2000)
    assert not any(event.get("timed_out") for event in game.events())


def test_against_bots_a_bot_plays_at_the_tables_pace_until_stopped(visitor, live):
    game = live.create("twelve_days", ["human", "random", "random"])
    visitor.sit_at(game)
    visitor.button("Let a bot play").click()
    expect(visitor.page.get_by_text("A bot is playing for you.")).to_be_visible()
    expect(visitor.log).to_contain_text("You bid")
    visitor.page.reload()
    expect(visitor.log.get_by_text("You bid").nth(1)).to_be_attached()
    visitor.button("Take my seat back").click()
    visitor.my_turn.wait_for()
    assert game.view()["status"] == "playing"
    visitor.play_to_the_end()
    expect(visitor.page.locator(".stand-ins")).to_contain_text("moves for you.")


def test_taps_that_go_on_after_the_end_start_no_rematch(new_visitor, live):
    visitor = new_visitor(viewport=SMALL_PHONE)
    game = live.create("war", ["human", "random"], layout={"hands": [["A"], ["2"]]})
    visitor.page.clock.install(time=0)
    visitor.page.clock.pause_at(3600)
    visitor.sit_at(game)
    visitor.button("Flip").click()
    visitor.score.wait_for()
    box = visitor.page.locator(".next .primary").bounding_box()
    for _ in range(10):
        visitor.page.mouse.click(box["x"] + 9, box["y"] + 9)
        visitor.page.clock.run_for(600)
    assert (visitor.game_id, game.view()["next_game"]) == (game.id, None)
    visitor.page.clock.resume()
    visitor.button("Rematch").click()
    expect(visitor.my_turn).to_be_visible()


@pytest.mark.parametrize("screen", [SMALL_PHONE, ON_ITS_SIDE, {"width": 1280, "height": 720}])
@pytest.mark.parametrize(
    ("name", "seats", "cards"),
    [("war", 4, 0), ("twelve_days", 6, 0), *((CHRISTMAS, *n) for n in [(6, 13), (4, 16), (3, 26)])],
)
def test_at_a_full_table_the_move_is_on_a_small_screen(
    new_visitor, live, screen, name, seats, cards
):
    visitor, options = new_visitor(viewport=screen), {"hand_size": cards} if cards else {}
    players = [{"name": "W" * 64}] * seats
    game = live.create(name, players, seed="full", move_seconds=600, options=options)
    assert game.post("/autoplay", {"bot": "random"}, 1).ok
    visitor.sit_at(game)
    expect(visitor.seat(1).get_by_text("bot plays")).to_be_in_viewport(ratio=1)
    assert not visitor.page.evaluate(TOO_WIDE)
    near, controls = (visitor.page.locator(part).bounding_box() for part in (".near", ".controls"))
    assert near["y"] + near["height"] <= controls["y"], "the controls cover the hand"
    assert controls["y"] + controls["height"] <= screen["height"]


@pytest.mark.parametrize(
    ("game", "options", "phrases"),
    [
        ("war", {"jokers": True, "wars_to_win": 5}, ["54 cards", "first to win 5 wars"]),
        ("twelve_days", {"unwon_gift": "discard"}, ["twelve 12s", "worth its day", "is lost"]),
        (CHRISTMAS, {"draw_after_trick": False}, ["a set", "a run", "pass", "Nobody draws."]),
    ],
)
def test_how_to_play_has_this_tables_options(visitor, live, game, options, phrases):
    visitor.sit_at(live.create(game, 3, options=options))
    for phrase in phrases:
        expect(visitor.page.locator(".rules")).to_contain_text(phrase)


def test_the_cards_that_won_majorities_are_marked(visitor, live):
    game = live.create("twelve_days", ["random"] * 3, seed="marks").play()
    view = game.view()
    visitor.open(f"/game/{game.id}")
    visitor.score.wait_for()
    for seat, won in enumerate(view["result"]["majorities"]):
        cards = [str(card) for card in view["state"]["hands"][seat] if card in won]
        marked = visitor.seat(seat).locator(".marked")
        assert marked.evaluate_all("cards => cards.map(card => card.dataset.value)") == cards


def test_a_win_by_wars_says_so(visitor, live):
    game = live.create("war", ["random"] * 2, seed="wars", options={"wars_to_win": 2}).play()
    visitor.open(f"/game/{game.id}")
    expect(visitor.caption).to_contain_text("as the first to win 2 wars.")


@pytest.mark.parametrize("name", ["war", "twelve_days", CHRISTMAS])
def test_a_stand_in_keeps_the_chosen_pace_when_the_last_friend_leaves(new_visitor, live, name):
    visitor, game = (
        new_visitor(pace="slow"),
        live.create(name, ["human", "human", "random"], seed=1),
    )
    visitor.sit_at(game)
    pauses = []
    for pace in ("slow", "normal"):
        with visitor.page.expect_response("**/autoplay") as sent:
            visitor.fill({"Pace": pace}) if pauses else visitor.button("Let a bot play").click()
        pauses.append(sent.value.request.post_data_json["pause_ms"])
        visitor.button("Take my seat back").wait_for()
    assert pauses[0] > pauses[1] > 2000
    assert game.post("/autoplay", {"bot": "random"}, 1).ok
    until(lambda: game.view()["stand_in_moves"][0] >= 2)
    times = [e["at"] for e in game.events() if e.get("seat") == 0 and e["type"] != "autoplay_set"]
    first, second = map(datetime.fromisoformat, times[:2])
    assert second - first >= timedelta(milliseconds=pauses[1])
    visitor.button("Take my seat back").click()
    visitor.my_turn.wait_for()


def test_a_double_click_takes_the_seat_back_and_makes_no_move(visitor, live):
    game = live.create("war", 2)
    visitor.sit_at(game)
    visitor.button("Let a bot play").click()
    expect(visitor.log).to_contain_text("You flip")
    visitor.button("Take my seat back").hover()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    expect(visitor.log).to_contain_text("You take the seat back.")
    assert game.post("/moves", {"type": "flip"}, 1).ok
    visitor.my_turn.wait_for()
    seq = game.view()["seq"]
    for label in ("Flip", "Flip for me"):
        visitor.button(label).hover()
        visitor.page.mouse.down(click_count=2)
        visitor.page.mouse.up(click_count=2)
    visitor.page.reload()
    visitor.my_turn.wait_for()
    assert game.view()["seq"] == seq


def test_flipping_for_me_outlasts_a_reload(visitor, live):
    game = live.create("war", 2)
    visitor.sit_at(game)
    visitor.button("Flip for me").click()
    expect(visitor.log).to_contain_text("You flip")
    visitor.page.reload()
    expect(visitor.button("Flip for me")).to_have_attribute("aria-pressed", "true")
    assert game.post("/moves", {"type": "flip"}, 1).ok
    until(lambda: game.view()["to_move"] == [1])


def test_the_log_has_the_whole_game(visitor, live):
    game = live.create("twelve_days", ["human", "random", "random"])
    visitor.sit_at(game)
    visitor.play_to_the_end()
    lines = visitor.log.locator("li")
    expect(lines).to_have_count(game.view()["seq"] - 1)
    told = lines.all_inner_texts()
    visitor.page.reload()
    expect(lines).to_have_text(told)

    options = {"pickup": "seat_order", "max_rounds": 500}
    long = live.create("war", ["random"] * 2, seed="page", options=options).play()
    visitor.open(f"/game/{long.id}")
    visitor.button("Show what came before").click()
    expect(lines).to_have_count(long.view()["seq"] - 1)
    expect(visitor.button("Show what came before")).to_be_hidden()


def test_after_a_move_the_focus_is_where_the_next_one_is_made(visitor, live):
    visitor.sit_at(live.create("twelve_days", ["human", "random", "random"]))
    visitor.cards.last.press("Space")
    visitor.page.locator(".controls .primary").press("Enter")
    expect(visitor.my_turn).to_contain_text("Bid a card")
    expect(visitor.cards.first).to_be_focused()


def test_options_are_told_in_words(visitor):
    visitor.open("/new/war")
    visitor.button("Open the table").wait_for()
    visitor.fill({"Face down": "by_rank"})
    assert "_" not in visitor.page.get_by_role("main").inner_text()
    visitor.button("Open the table").click()
    expect(visitor.page.locator(".terms")).to_contain_text("Face down: by rank")


def test_one_who_is_out_of_a_war_is_told(visitor, live):
    game = live.create("war", 3, layout={"hands": [["2"], ["A", "3"], ["K", "4"]]})
    visitor.sit_at(game)
    game.play(moves=3)
    expect(visitor.page.locator(".prompt")).to_have_text(
        "You are out of cards. The others play on."
    )
    expect(visitor.caption).to_contain_text("You drop out.")
    expect(visitor.page.locator(".controls button")).to_have_count(0)
    visitor.open("/")
    expect(visitor.rows("Your games")).to_contain_text(["You are out"])
