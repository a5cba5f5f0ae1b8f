"""`deal`, `replay` and `Position`, for built-in games and games of one's own."""

import copy
import json
import pickle
import runpy
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import cardfold
from cardfold import IllegalMove, InvalidInput
from cardfold.games.twelve_days import TwelveDays
from tests.helpers import ROOT
from tests.library.games import CHRISTMAS, DAYS, positions
from tests.library.misers import Misers

GOOFSPIEL, HIGH_BIDS = (ROOT / "examples" / name for name in ("goofspiel.py", "high_bids.py"))
EVERY_GAME = pytest.mark.parametrize(
    ("game", "fields"),
    [
        ("war", {"players": 3, "options": {"max_rounds": 12}}),
        (DAYS, {"players": 4}),
        (CHRISTMAS, {"players": 3, "options": {"hand_size": 5}}),
        (GOOFSPIEL, {"players": 2}),
        (str(HIGH_BIDS), {"players": 3}),
    ],
    ids=["war", "days", "christmas", "goofspiel", "high_bids"],
)


def dealt(**more):
    return cardfold.deal(DAYS, **{"players": 4, "seed": 42} | more)


@EVERY_GAME
def test_a_position_is_the_services_game(api, examples, game, fields):
    played = list(positions(cardfold.deal(game, seed=7, deal=3, **fields), Random(1)))
    for position in played[:: len(played) // 4] + played[-1:]:
        record = position.record()
        served = api.call("POST", "/v1/games", record).json
        for seat, token in [(None, None), *enumerate(served["tokens"])]:
            view = api.call("GET", f"/v1/games/{served['id']}", token=token).json
            forked = {"id": "local", "opening_moves": [0] * len(record["players"])}
            if record["moves"] is not None:
                assert position.view(seat) == view | forked
            query = "" if seat is None else f"&seat={seat}"
            replayed = api.call("POST", f"/v1/replays?limit=1000{query}", record).json
            assert position.events(seat) == replayed["events"] or record["moves"] is None
            assert (position.to_move, position.result) == (replayed["to_move"], replayed["result"])
        again = cardfold.replay(json.loads(json.dumps(record)))
        assert (again.record(), again.view(0)) == (record, position.view(0))


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("game", [DAYS, CHRISTMAS])
def test_bots_play_out_the_game_that_they_play_on_the_service(service, game):
    bots = ["greedy", "random", "greedy"]
    served = cardfold.Client(service.url).create(game, players=bots, seed=5).view(wait=60)
    assert cardfold.deal(game, players=3, seed=5).play_out(bots) == served["result"]


def test_war_stops_at_its_deal_but_a_record_plays_to_the_end():
    position = cardfold.deal("War", players=2, seed=42)
    assert (position.to_move, position.result) == ([0, 1], None)
    ended = cardfold.replay({"game": "war", "players": 2, "seed": 42})
    assert (ended.result["rounds"], ended.record()["moves"]) == (318, None)
    assert pickle.loads(pickle.dumps(ended)) == ended
    late = list(positions(cardfold.deal("war", players=2, seed=1, deal=1), Random(0)))[-2]
    assert cardfold.replay(late.record()) == pickle.loads(pickle.dumps(late)) == late


def test_without_a_seed_each_deal_is_new_and_can_be_replayed():
    one, other = (cardfold.deal(DAYS, players=3) for _ in range(2))
    assert one.view(0) != other.view(0)
    assert cardfold.replay(one.record()) == cardfold.deal(**one.record()) == one


@EVERY_GAME
def test_what_it_gives_and_takes_stays_the_callers(game, fields):
    def wreck(value):
        for part in value.values() if isinstance(value, dict) else value:
            if isinstance(part, dict | list):
                wreck(part)
        value.clear()

    def everything(p):
        return [p.to_move, p.legal_moves(0), p.view(0), p.result or {}, p.events(), p.record()]

    given = copy.deepcopy(fields)
    start = cardfold.deal(game, seed=1, **given)
    before = json.dumps(everything(start))
    *_, end = positions(start, Random(0))
    at_end = json.dumps(everything(end))
    wreck([given, everything(start), everything(end), end.play_out(["random"] * fields["players"])])
    assert (json.dumps(everything(start)), json.dumps(everything(end))) == (before, at_end)
    with pytest.raises(AttributeError):
        start.to_move = []


@pytest.mark.parametrize(
    ("seat", "move", "code", "cause"),
    [
        (1, {"type": "bid", "card": 12}, "illegal_move", "time to give"),
        (0, {"type": "give", "card": 12}, "not_your_turn", "owes no move"),
        (1, {"type": "give", "card": 12, "turn": 2}, "stale_turn", "at turn 1"),
        (1, {"type": "give", "card": 12, "seat": 2}, "illegal_move", "names seat 2"),
        (1, {"type": "give", "card": 13}, "invalid_request", "card: Must be"),
        (1, {"type": "give"}, "invalid_request", "card:"),
        (1, {"type": "gvie"}, "invalid_request", 'Did you mean "give"'),
        (1, 12, "invalid_request", "must be an object"),
        (1, {"type": "give", "card": object()}, "invalid_request", "JSON"),
        *((seat, {}, "invalid_request", "seat: ") for seat in (4, -1, None, True, [], 0.5)),
    ],
)
def test_any_move_that_cannot_be_made_is_illegal(seat, move, code, cause):
    position = dealt().play(np.int64(0), {"type": " Give", "card": np.uint8(12)})
    with pytest.raises(IllegalMove, match=cause) as raised:
        position.play(seat, move)
    assert raised.value.code == code
    assert isinstance(raised.value, InvalidInput) and isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dealt(players=2), "players: 12 Days takes 3 to 6 players, not 2."),
        (lambda: dealt(sead=1), 'sead: Unknown. Did you mean "seed"'),
        (lambda: dealt(game="war"), "given twice"),
        (lambda: cardfold.deal("twelve", players=3), 'Did you mean "twelve_days"'),
        (lambda: cardfold.deal(TwelveDays, players=3), "game: "),
        (lambda: cardfold.deal("nowhere.py"), "no file nowhere.py"),
        (lambda: cardfold.deal(type("Other", (TwelveDays,), {})()), "id twelve_days already"),
        (lambda: cardfold.replay([]), "Must be an object"),
        (lambda: cardfold.replay({"players": 3}), "game: Missing"),
        (lambda: cardfold.replay({"game": DAYS, "players": 3}), "Needs a seed"),
        (lambda: dealt().view(4), "seat: Must be a whole number from 0 to 3"),
        (lambda: dealt().legal_moves(-1), "seat: "),
        (lambda: dealt().play_out(["greedy"] * 3), "each of the 4 seats"),
        (lambda: dealt().play_out("abcd"), "each of the 4 seats"),
        (lambda: dealt().play_out(["greedy"] * 3 + ["human"]), "players.3: Cannot be"),
        (lambda: cardfold.deal(HIGH_BIDS, players=3).play_out(["greedy"] * 3), "Known: random."),
        (
            lambda: list(positions(dealt(), Random(0)))[-1].play(0, {"type": "bid", "card": 1}),
            "over",
        ),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()


def test_no_record_or_view_makes_code_load(tmp_path, monkeypatch):
    (file := tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    for name in (str(file), "trap"):
        for call in (
            lambda game: cardfold.replay(dealt().record() | game),
            lambda game: cardfold.deal(**dealt().record() | game),
            lambda game: cardfold.imagine(dealt().view(0) | game, Random(0)),
        ):
            with pytest.raises(InvalidInput, match="game: Cannot be"):
                call({"game": name})
    assert not (tmp_path / "ran").exists()


def test_the_setting_lists_games(monkeypatch):
    monkeypatch.setenv("CARDFOLD_GAMES", "gone.py")
    with pytest.raises(InvalidInput, match="CARDFOLD_GAMES: There is no file"):
        cardfold.deal("goofspiel", players=2)
    monkeypatch.setenv("CARDFOLD_GAMES", str(GOOFSPIEL))
    assert cardfold.replay({"game": "Goofspiel", "players": 2, "seed": 1}).to_move == [0, 1]


def test_a_game_can_be_defined_again_as_in_a_notebook():
    given = [runpy.run_path(str(GOOFSPIEL))["GAME"], GOOFSPIEL] * 2
    starts = [cardfold.deal(game, players=2, seed=1) for game in given]
    assert len({str(start.play_out(["random"] * 2)) for start in starts}) == 1
    low, high = (cardfold.deal(Misers(pick), players=3, seed=1) for pick in (min, max))
    assert low.play_out(["random"] * 3) == dealt(players=3, seed=1).play_out(["random"] * 3)
    assert high.play_out(["random"] * 3) != low.play_out(["random"] * 3)
    assert cardfold.deal(TwelveDays(), players=4, seed=42) == dealt()


def test_positions_go_to_a_process_that_knows_nothing_of_their_games():
    games = [(DAYS, 3), (GOOFSPIEL, 2), (HIGH_BIDS, 3), (Misers(), 3)]
    sent = [list(positions(cardfold.deal(g, players=n, seed=1), Random(0)))[9] for g, n in games]
    sent += [cardfold.imagine(position.view(0), Random(0)) for position in sent[2:]]
    code = (
        "import pickle, sys; got = pickle.load(sys.stdin.buffer); "
        "moved = [p.play(s := p.to_move[0], p.legal_moves(s)[0]) for p in got]; "
        "pickle.dump(moved, sys.stdout.buffer)"
    )
    back = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(sent), cwd=ROOT)
    moved = [p.play(seat := p.to_move[0], p.legal_moves(seat)[0]) for p in sent]
    assert pickle.loads(back) == moved != sent
    assert len({*moved, *pickle.loads(back)}) == len(sent)


def test_its_repr():
    *_, end = positions(start := dealt(), Random(0))
    head = "<Position of 12 Days for 4, seed '42', deal 0:"
    assert repr(start) == f"{head} turn 1, to move [0, 1, 2, 3]>"
    assert repr(end) == f"{head} won in round 12, winners {end.result['winners']}>"
    assert "for 4, imagined: turn 1" in repr(cardfold.imagine(start.view(0), 1))


def test_functions_can_play_out():
    def lowest(view, rng):
        return view["legal_moves"][0]

    position = dealt()
    while not position.finished:
        position = position.play(seat := position.to_move[-1], position.legal_moves(seat)[0])
    assert dealt().play_out([lowest] * 4) == position.result
    with pytest.raises(IllegalMove):
        dealt().play_out([lambda view, rng: None, "Random", "random", "random"])
