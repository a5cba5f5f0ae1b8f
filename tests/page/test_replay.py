"""Replays of games, seeds and files."""

import json
import re

import pytest
from playwright.sync_api import expect

AUCTION = {
    "game": "twelve_days",
    "players": [{"name": name} for name in ("Ada", "Bo", "Cy")],
    "layout": {"hands": [[3, 12], [3, 12], [5, 12]]},
    "moves": [{"seat": seat, "type": "give", "card": 12} for seat in range(3)]
    + [{"seat": seat, "type": "bid", "card": card} for seat, card in enumerate([3, 3, 5])],
}


@pytest.fixture
def finished(live):
    return live.create("twelve_days", ["greedy", "random", "random"], seed="again").play()


def test_a_seed_of_war_follows_the_keys(visitor, live):
    visitor.open("/replay")
    visitor.button("Replay this seed").wait_for()
    visitor.fill({"Seed": "a&b ?é", "Deal": 2**53 - 1, "Max rounds": 8})
    visitor.button("Replay this seed").click()
    body = {"game": "war", "players": 2, "seed": "a&b ?é", "deal": 2**53 - 1}
    replay = live.post("/v1/replays", body | {"options": {"max_rounds": 8}}).ok
    last = replay["seq"]

    expect(visitor.slider).to_have_value("2")
    for key, seq in [("ArrowRight", 3), ("End", last), ("ArrowLeft", last - 1), ("Home", 2)]:
        visitor.page.keyboard.press(key)
        expect(visitor.slider).to_have_value(str(seq))
    visitor.page.keyboard.press("Space")
    visitor.expect_scores(replay["result"]["cards_left"])
    expect(visitor.page.locator(".legend b")).to_have_text(
        [str(cards) for cards in replay["result"]["cards_left"]]
    )


def test_playing_can_be_paused(new_visitor):
    visitor = new_visitor(pace="slow")
    visitor.page.clock.install()
    visitor.open("/replay/seed?game=war&players=2&seed=42")
    visitor.button("Play").click()
    visitor.button("Pause").click()
    stopped = visitor.slider.input_value()
    visitor.page.clock.run_for(60_000)
    assert visitor.slider.input_value() == stopped != "2"


def test_a_seed_of_a_game_with_choices_is_played_by_its_bots(visitor, finished):
    visitor.open("/replay/seed?game=twelve_days&players=greedy,random,random&seed=again&at=9999")
    visitor.expect_scores(finished.view()["result"]["scores"])


def test_an_address_shows_the_same_moment_in_another_browser(new_visitor, finished):
    first, second = new_visitor(), new_visitor()
    first.open(f"/replay/game/{finished.id}")
    first.slider.fill("40")
    expect(first.page.locator(".backs")).to_have_count(0)
    first.fill({"View": 1})
    expect(first.page).to_have_url(re.compile(r"\?at=40&seat=1$"))

    second.page.goto(first.field("Link to this moment").input_value())
    expect(second.page.locator(".backs")).to_have_count(2)
    assert second.hand() == finished.get("/replay?at=40&seat=1").ok["state"]["hand"]
    expect(second.log).to_contain_text(re.compile(r"Random 2 gives an? \d"))
    expect(second.log).not_to_contain_text(re.compile(r"(Greedy 1|Random 3) (gives|draws) an? \d"))


def test_one_can_play_on_from_the_middle(visitor, finished):
    seq = next(e["seq"] for e in finished.events() if e["type"] == "drew" and e["day"] == 11)
    visitor.open(f"/replay/game/{finished.id}?at={seq}&seat=2")
    visitor.button("Play on from here").click()
    expect(visitor.my_turn).to_contain_text("Give a card to Greedy 1")
    assert visitor.hand() == finished.get(f"/replay?at={seq}").ok["state"]["hands"][2]
    visitor.play_to_the_end()


def test_a_file_is_read_in_any_encoding(visitor):
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be"):
        visitor.upload(json.dumps(AUCTION).encode(encoding))
        visitor.button("To the end").click()
        expect(visitor.caption).to_have_text("The two 3s cancel, so the 5 takes gift 1 for Cy.")


def test_a_saved_record_opens_again_and_can_be_shared(new_visitor, finished):
    first, second = new_visitor(), new_visitor()
    first.open(f"/replay/game/{finished.id}")
    with first.page.expect_download() as download:
        first.button("Save the record").click()
    first.upload(download.value.path().read_bytes())
    expect(first.page).to_have_url(re.compile("/replay/record/"))
    second.page.goto(first.page.url)
    second.button("To the end").click()
    second.expect_scores(finished.view()["result"]["scores"])


def test_a_long_number_stays_the_same_seed(visitor):
    visitor.upload(b'{"game": "war", "players": 2, "seed": 12345678901234567891}')
    expect(visitor.page.locator(".seed")).to_contain_text("12345678901234567891")


def test_a_file_that_is_no_record_is_refused_in_words(visitor):
    visitor.tolerate("status of 422")
    visitor.upload(b"{nope")
    expect(visitor.problem).to_contain_text("game.json is not JSON")
    visitor.upload(b"[]")
    expect(visitor.problem).to_contain_text("it names no game")
    visitor.upload(json.dumps(AUCTION | {"moves": AUCTION["moves"][3:]}).encode())
    expect(visitor.page.get_by_role("main")).to_contain_text("Move 1 cannot be made.")
    visitor.upload(json.dumps(AUCTION | {"moves": [*AUCTION["moves"], {"type": "bid"}]}).encode())
    expect(visitor.problem).to_contain_text("Move 7, ")
    for content in (b"\x89PNG\r\n\x1a\n", b"PK\x03\x04", '{"seed": "é"}'.encode("latin-1")):
        visitor.upload(b" ")
        expect(visitor.problem).to_have_text("game.json is empty.")
        visitor.upload(content)
        expect(visitor.problem).to_have_text("game.json is not a record: it is not UTF-8 text.")


def test_a_refused_seed_keeps_its_form_and_names_the_field(visitor):
    visitor.tolerate("status of 422")
    visitor.open("/replay")
    visitor.button("Replay this seed").wait_for()
    visitor.fill({"Seed": "kept", "Deal": "first"})
    visitor.button("Replay this seed").click()
    expect(visitor.problem).to_contain_text("Deal: ")
    expect(visitor.field("Deal")).to_be_focused()
    expect(visitor.field("Seed")).to_have_value("kept")


def test_one_seats_replay_charts_no_hidden_points(visitor, finished):
    gifts = finished.get("/replay?at=60").ok["state"]["gifts"]
    in_gifts = [str(sum(won)) for won in gifts]
    legend, lines = visitor.page.locator(".legend b"), visitor.page.locator("polyline")
    visitor.open(f"/replay/game/{finished.id}?at=60")
    expect(legend).to_have_count(3)
    assert legend.all_inner_texts() != in_gifts
    open_line = lines.first.get_attribute("points")
    visitor.fill({"View": 1})
    expect(legend).to_have_text(in_gifts)
    assert lines.first.get_attribute("points") != open_line


def test_copied_resets(visitor):
    visitor.open("/replay/seed?game=12 Days&players=3&seed=42")
    visitor.button("Copy").click()
    expect(visitor.button("Copied")).to_be_visible()
    expect(visitor.button("Copy")).to_be_visible()


def test_a_record_with_a_result_but_too_few_moves_has_a_warning(visitor, finished):
    record = finished.get("/record").ok
    short = {"moves": record["moves"][:-5]}
    for changes, warnings in [(short, 1), (short | {"result": None}, 0), ({}, 0)]:
        visitor.upload(json.dumps(record | changes).encode())
        visitor.slider.wait_for()
        expect(visitor.page.get_by_text("its moves stop before")).to_have_count(warnings)


def test_a_link_opens_where_it_points_whatever_follows_it(visitor, finished):
    for at, stray in enumerate([".", ")", ").", "]", ">", '",', "”", "…", "?", " "], 30):
        for query, seat in [(f"seat=1&at={at}", "1"), (f"at={at + 20}&seat=2", "2")]:
            visitor.open(f"/replay/game/{finished.id}?{query}{stray}")
            expect(visitor.slider).to_have_value(re.search(r"\bat=(\d+)", query)[1])
            expect(visitor.field("View")).to_have_value(seat)
    visitor.open("/replay/seed?game=war&players=2&seed=42).")
    expect(visitor.page.locator(".seed")).to_contain_text("“42”")
    visitor.open("/replay/seed?at=3&game=war&players=2&seed=Yes.&seat=0")
    expect(visitor.page.locator(".seed")).to_contain_text("“Yes.”")
    visitor.fill({"View": ""})
    visitor.page.goto(visitor.field("Link to this moment").input_value())
    visitor.page.reload()
    expect(visitor.page.locator(".seed")).to_contain_text("“Yes.”")
    visitor.open(f"/replay/game/{finished.id}?seat=7")
    expect(visitor.page.get_by_role("main")).to_contain_text("This game has no seat “7”.")


def test_a_replays_log_reaches_back_to_the_deal(visitor, finished):
    visitor.open(f"/replay/game/{finished.id}?at=999")
    visitor.button("Show what came before").click()
    expect(visitor.log.get_by_text("The cards are dealt.")).to_have_count(1)
    expect(visitor.log.locator("li")).to_have_count(finished.view()["seq"] - 1)
