"""Simulations."""

import json
import re

from playwright.sync_api import expect


def run(visitor, fields):
    visitor.button("Run").wait_for()
    visitor.fill(fields)
    visitor.button("Run").click()


def panels(visitor):
    return visitor.page.get_by_role("article", name="Simulation of")


def summaries(visitor, live):
    ids = visitor.page.url.partition("runs=")[2].split(",")
    return [live.get(f"/v1/simulations/{each}").ok["summary"] for each in ids]


def test_two_runs_stand_side_by_side_and_link_to_their_games(visitor, live):
    visitor.open("/simulate")
    run(visitor, {"Games": 200, "Seed": "page", "Max rounds": 600})
    expect(panels(visitor)).to_contain_text(["Finished: 200 games"])
    run(visitor, {"Pickup": "seat_order"})
    expect(panels(visitor)).to_contain_text(["Finished: 200 games"] * 2)

    both = summaries(visitor, live)
    for panel, summary in zip(panels(visitor).all(), both, strict=True):
        rates = [f"{seat['win_rate']:.1%}" for seat in summary["seats"]]
        expect(panel.locator(".rates b")).to_have_text(rates)
        expect(panel.locator(".histogram rect")).to_have_count(len(summary["rounds"]["histogram"]))

    won = both[1]["rounds_by_outcome"]["won"]
    for link, ending in [
        ("The shortest win", f"wins after {won['min']} rounds"),
        ("The longest win", f"wins after {won['max']} rounds"),
        ("An endless one", "This game never ends"),
    ]:
        panels(visitor).last.get_by_role("link", name=link).click()
        visitor.button("To the end").click()
        expect(visitor.caption).to_contain_text(ending)
        visitor.page.go_back()


def test_an_example_of_bots_with_choices_is_the_simulated_game(visitor, live):
    visitor.open("/simulate")
    run(
        visitor,
        {
            "Game": "twelve_days_of_christmas",
            "Games": 50,
            "Seed": "page",
            "Seat 2": "random",
            "Shuffle the seats": True,
        },
    )
    expect(panels(visitor)).to_contain_text(["Finished: 50 games"])
    [summary] = summaries(visitor, live)
    expect(visitor.rows("Your simulations")).to_contain_text(["Bots: greedy, random, greedy"])
    visitor.link("The longest").click()
    visitor.button("To the end").click()
    expect(visitor.caption).to_contain_text(f"wins after {summary['rounds']['max']} rounds")


def test_a_run_shows_its_progress_and_can_be_stopped(visitor):
    visitor.open("/simulate")
    run(visitor, {"Games": 100_000_000})
    expect(panels(visitor)).to_contain_text(re.compile(r"Running: [1-9][\d,]* of 100,000,000"))
    visitor.button("Stop").click()
    expect(panels(visitor)).to_contain_text("Cancelled")


def test_a_game_too_long_for_the_page_is_handed_to_the_command(visitor, live):
    options = {"pickup": "seat_order", "max_rounds": 20_001}
    simulation = live.simulate(game="war", players=2, games=200, seed="page", options=options)
    visitor.open(f"/simulate?runs={simulation['id']}")
    expect(panels(visitor)).to_contain_text("cardfold replay round_limit.json")
    with visitor.page.expect_download() as download:
        visitor.button("At the round limit: save it").click()
    saved = json.loads(download.value.path().read_text())
    assert saved == simulation["summary"]["examples"]["round_limit"]


def test_numbers_are_read_as_people_type_them(visitor):
    visitor.tolerate("status of 422")
    visitor.open("/simulate")
    run(visitor, {"Games": "100.000", "Seed": "1,000", "Max rounds": "5.000"})
    expect(visitor.problem).to_contain_text(re.compile("Games: .*ambiguous"))
    run(visitor, {"Games": "1 000"})
    expect(visitor.problem).to_contain_text(re.compile("^Max rounds: .*ambiguous"))
    run(visitor, {"Max rounds": "1e2"})
    for words in ("Finished: 1,000 games", "Max rounds: 100", "Seed: 1,000"):
        expect(panels(visitor)).to_contain_text(words)


def test_a_missing_run_does_not_hide_the_other(visitor, live):
    visitor.tolerate("status of 404")
    kept = live.simulate(game="war", players=2, games=5)
    visitor.open(f"/simulate?runs={'0' * 32},{kept['id']}")
    expect(visitor.page.get_by_text("A missing simulation")).to_be_visible()
    expect(panels(visitor)).to_contain_text("Finished: 5 games")


def test_a_comparison_keeps_the_layout(visitor, live):
    layout = {"hands": [["AS", "AH"], ["2C", "3C"]], "shuffle": True}
    first = live.simulate(game="war", players=2, games=5, layout=layout, first_deal=7)
    visitor.open(f"/simulate?runs={first['id']}")
    run(visitor, {"Pickup": "seat_order"})
    expect(panels(visitor)).to_contain_text(["From a layout"] * 2)
    second = live.get(f"/v1/simulations/{visitor.page.url.rpartition(',')[2]}").ok
    assert (second["layout"], second["first_deal"]) == (first["layout"], 7)


def test_bots_with_names_are_also_called_what_they_are(visitor, live):
    players = [{"kind": "random", "name": name} for name in ("Ada", "Bo")] + ["greedy"]
    visitor.open(f"/simulate?runs={live.simulate(game='12 Days', players=players, games=5)['id']}")
    expect(panels(visitor).locator("th")).to_have_text(["Ada: random", "Bo: random", "Greedy 3"])
