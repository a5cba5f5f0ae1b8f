"""The expert as a rival, and what a game's analysis shows."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.analysis.records import ending_soon, record_of
from tests.client import Api
from tests.helpers import cardfold
from tests.page.helpers import ON_ITS_SIDE, PHONE, TOO_WIDE


def panel_of(visitor):
    return visitor.page.get_by_role("region", name="Analysis")


def posts_of(visitor):
    sent = []
    visitor.page.on("request", lambda one: one.method == "POST" and sent.append(one.url))
    return sent


def test_a_game_against_experts_is_analysed(visitor, live):
    fields = {"Hand size": 4, "Seat 2": "expert", "Seat 3": "expert"}
    visitor.open_table("twelve_days_of_christmas", fields)
    expect(visitor.seat(1)).to_contain_text("expert bot")
    visitor.play_to_the_end()
    record = live.get(f"/v1/games/{visitor.game_id}/record").ok
    visitor.page.locator(".next:not([inert])").wait_for()
    visitor.link("Analyse").click()
    shares = [f"{100 * (seat in record['result']['winners'])}%" for seat in range(3)]
    expect(panel_of(visitor).locator(".legend b")).to_have_text(shares)
    expect(panel_of(visitor).locator("polyline")).to_have_count(3)


def test_it_tells_what_the_command_does_and_leads_to_that_moment(visitor, live):
    record = json.dumps(record_of(moves=24))
    told = re.findall(
        r"(Move \d+: .*)\. (Better: .*)\.", cardfold("analyse", "-", input=record).stdout
    )
    visitor.upload(record.encode())
    visitor.button("Analyse").click()
    rows = panel_of(visitor).locator(".rows span")
    expect(rows).to_have_text([line for mistake in told for line in mistake])
    assert len(told) > 3

    number = int(told[-1][0].split()[1].rstrip(":"))
    panel_of(visitor).get_by_role("button").last.click()
    seat = record_of(moves=24)["moves"][number - 1]["seat"]
    expect(visitor.field("View")).to_have_value(str(seat))
    expect(visitor.page.get_by_role("note")).to_contain_text(told[-1][1])
    visitor.button("Play on from here").click()
    visitor.my_turn.wait_for()
    fork = live.get(f"/v1/games/{visitor.game_id}").ok
    assert (sum(fork["opening_moves"]), fork["players"][seat]["kind"]) == (number - 1, "human")


def test_a_shared_address_reads_the_analysis_and_a_stale_one_makes_another(new_visitor, live):
    first, second = new_visitor(), new_visitor()
    game = live.create(**ending_soon())
    first.open(f"/replay/game/{game.id}?analysis=new")
    expect(first.page).to_have_url(re.compile(r"analysis=\w{32}"))
    sent = posts_of(second)
    second.page.goto(first.page.url)
    expect(panel_of(second)).to_contain_text("Better: play 9 9")
    assert sent == []

    second.tolerate("status of 404")
    second.open(f"/replay/game/{game.id}?analysis={'0' * 32}")
    second.wait_until(lambda: sent)
    expect(panel_of(second)).to_contain_text("Better: play 9 9")


def test_on_a_phone_it_comes_into_view_and_fits(new_visitor, live):
    visitor = new_visitor(viewport=PHONE)
    players = [{"name": "<b>" + "W" * 61}] * 3
    game = live.create(**ending_soon() | {"players": players})
    visitor.open(f"/replay/game/{game.id}?analysis=new")
    expect(panel_of(visitor).get_by_role("img")).to_be_in_viewport()
    expect(panel_of(visitor).get_by_role("heading", level=3).first).to_contain_text("<b>W")
    assert not visitor.page.evaluate(TOO_WIDE)


def test_a_refusal_is_shown_and_it_can_be_asked_for_again(new_visitor, own_server):
    with own_server(CARDFOLD_MAX_SIMULATIONS=1) as server:
        api, visitor = Api(server.url), new_visitor(server.url)
        visitor.tolerate("status of 429", "net::ERR_")
        blocking = api.post("/v1/analyses", ending_soon()).ok
        visitor.open(f"/replay/game/{api.create(**ending_soon()).id}?analysis=new")
        expect(visitor.problem).to_contain_text("at most 1 analyses at once")
        api.call("DELETE", f"/v1/analyses/{blocking['id']}", token=blocking["owner_token"])
        visitor.button("Analyse").click()
        expect(visitor.page).to_have_url(re.compile(r"analysis=\w{32}"))
        expect(panel_of(visitor)).to_have_text("Waiting for a worker…")


@pytest.mark.parametrize("route", ["/game/{}", "/replay/game/{}?analysis=new"])
def test_war_offers_none(visitor, live, route):
    visitor.open(route.format(live.create("war", 2, options={"max_rounds": 1}).play().id))
    visitor.score.or_(visitor.slider).first.wait_for()
    expect(visitor.page.get_by_text("Analyse")).to_have_count(0)


def test_another_games_analysis_is_never_shown(visitor, live):
    other_moves = ending_soon() | {
        "moves": [ending_soon()["moves"][0], {"seat": 1, "type": "pass"}]
    }
    other_cards = ending_soon() | {"layout": {"hands": [[9, 9], [3], [10, 12]]}}
    ids = [live.post("/v1/analyses", record).ok["id"] for record in (other_moves, other_cards)]
    routes = [f"/replay/game/{live.create(**ending_soon()).id}?analysis={id}" for id in ids]
    seed = "/replay/seed?game=twelve_days&players=random,random,random&seed="
    visitor.open(f"{seed}1&analysis=new")
    expect(visitor.page).to_have_url(re.compile(r"analysis=\w{32}"))
    first = re.search(r"analysis=\w+", visitor.page.url)[0]
    routes += [f"{seed}2&{first}", f"{seed}1&options.unwon_gift=discard&{first}"]
    for route in routes:
        visitor.open(route)
        panel_of(visitor).get_by_text("Worst moves").wait_for()
        assert route[-32:] not in visitor.field("Link to this moment").input_value()

    sent = posts_of(visitor)
    visitor.open(f"{seed}1&{first}")
    panel_of(visitor).get_by_text("Worst moves").wait_for()
    assert not any("analyses" in url for url in sent)


def test_a_player_finds_their_worst_move_and_what_came_of_it(visitor, live):
    game = live.create(**record_of() | {"players": 3})
    visitor.keep_ticket(game, 1)
    visitor.open(f"/replay/game/{game.id}?analysis=new")
    panel = panel_of(visitor)
    expect(panel.get_by_role("heading", level=3)).to_have_text(["You", "Player 1", "Player 3"])
    expect(panel.locator(".legend bdi")).to_have_text(["Player 1", "You", "Player 3"])
    expect(visitor.seat(1).locator("bdi")).to_have_text("You")
    expect(panel.locator(".x-axis span")).to_have_text(["Day 1", "Day 7", "Day 12"])
    expect(panel.locator(".y-axis span")).to_have_text(["100%", "50%", "0%"])
    expect(panel).to_contain_text("only what the mover could see")
    rows = panel.locator(".rows li:has(button)")
    expect(panel.locator(".mark")).to_have_count(rows.count())
    for row in rows.all():
        told = row.inner_text()
        day, number = re.match(r"Day (\d+): .*\nMove (\d+)", told).groups()
        assert int(day) == (int(number) + 5) // 6
        assert re.search(
            "That (left the race|handed .* a low card)" if ": give" in told else "takes", told
        )


@pytest.mark.parametrize("viewport", [PHONE, ON_ITS_SIDE])
def test_go_there_shows_the_table_and_space_plays_the_replay(new_visitor, live, viewport):
    visitor = new_visitor(viewport=viewport, has_touch=True, is_mobile=True)
    game = live.create(**record_of())
    visitor.open(f"/replay/game/{game.id}?analysis=new")
    panel_of(visitor).get_by_role("button").last.tap()
    expect(visitor.page.get_by_role("note")).to_be_in_viewport(ratio=1)
    expect(visitor.page.locator(".hand")).to_be_in_viewport()
    sent = posts_of(visitor)
    visitor.page.keyboard.press("Space")
    visitor.score.wait_for()
    assert (sent, visitor.game_id) == ([], game.id)
