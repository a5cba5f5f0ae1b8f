"""Two games that differ only in what a caller may not know look the same to that caller."""

import json
import re

import pytest

from tests.api.helpers import streamed

# For each game, two layouts and plays that seat 0 and spectators cannot tell apart.
TWINS = {
    "war": [
        (
            {"hands": [["5", down, "2", "3", "9", rest], ["5", "4", down, "6", "8", "7"]]},
            [0, 1, 0, 1],
        )
        for down, rest in (("A", "K"), ("Q", "J"))
    ],
    "twelve_days": [
        (
            {"hands": [[3, 4, 5], [6, 7, a, b], [8, 9, 7, a]], "stock": [2, b, b, a, a, b]},
            [(0, 3), (1, a), (2, 8), (0, 4), (1, 6), (2, 9), (2, 7), (1, b), (0, 5), (1, 7)],
        )
        for a, b in ((10, 11), (12, 10))
    ],
    "twelve_days_of_christmas": [
        (
            {"hands": [[5, 6, 7], [4, a], [a, b]], "stock": [b, a, 3, b]},
            [(0, [5]), (1, [4]), (2, None)],
        )
        for a, b in ((9, 11), (12, 10))
    ],
}
PROBES = [{"type": "bid", "card": 12}, {"type": "give", "card": 10}]
PROBES += [{"type": "play", "cards": [2]}, {"type": "pass", "turn": 99}]


def make(game, step):
    if isinstance(step, int):
        return game.post("/moves", {"type": "flip"}, step).ok
    seat, cards = step
    move = {"type": "play", "cards": cards} if cards else {"type": "pass"}
    if isinstance(cards, int):
        move = {"type": game.view()["state"]["phase"], "card": cards}
    return game.post("/moves", move, seat).ok


def all_that_shows(game, caller):
    seq = game.view()["seq"]
    routes = ["", "?wait=0.001", "/events", "/record", "/replay?seat=1", f"/replay?at={seq + 1}"]
    replies = [game.get(route, caller) for route in routes]
    replies += [game.get(f"/replay?at={at}", caller) for at in range(1, seq + 1)]
    replies += [game.post("/moves", move, caller) for move in PROBES]
    replies += [game.post("/rematch", None, caller), game.post("/start", {"bot": "?"}, caller)]
    replies += [game.post("/autoplay", {"bot": None}, caller)]
    shown = [(reply.status, reply.json) for reply in replies], streamed(game, caller, seq)
    lobby = [entry for entry in game.api.get("/v1/games").ok["games"] if entry["id"] == game.id]
    return re.sub(r'"at": "[^"]+"', "", json.dumps([shown, lobby]).replace(game.id, ""))


@pytest.mark.parametrize("caller", [0, None, "owner"])
@pytest.mark.parametrize("name", TWINS)
def test_twins_look_the_same(api, name, caller):
    histories = []
    for seed, (layout, steps) in enumerate(TWINS[name]):
        players = ["human"] * (len(layout["hands"]) - 1) + ["open"]
        game = api.create(name, players, seed=f"secret {seed}", layout=layout, listed=True)
        history = [all_that_shows(game, caller)]
        game.tokens[-1] = game.post("/seats").ok["token"]
        for step in steps:
            history.append(all_that_shows(game, caller))
            make(game, step)
        histories.append([*history, all_that_shows(game, caller)])
    assert histories[0] == histories[1]


def test_the_twins_do_differ_to_one_who_may_know(api):
    games = [api.create(layout=layout) for layout, _ in TWINS["twelve_days"]]
    assert all_that_shows(games[0], 1) != all_that_shows(games[1], 1)


def test_a_fork_that_waits_for_players_keeps_its_moves_secret(api):
    shown = set()
    for card in (10, 11):
        moves, layout = [{"seat": 1, "type": "give", "card": card}], TWINS["twelve_days"][0][0]
        game = api.create(players=["human", "human", "open"], layout=layout, moves=moves)
        shown.add(all_that_shows(game, 0))
    assert len(shown) == 1


def test_what_an_event_shows_never_changes_until_the_end(api):
    game = api.create(seed=1).play(moves=4)
    early = game.events(0)
    assert game.play(moves=60).events(0)[: len(early)] == early
    opened = game.play().events()
    assert all("card" in event for event in opened if event["type"] in ("gave", "bid"))
    assert "hash" not in json.dumps(opened)
