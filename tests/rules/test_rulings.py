"""Given these cards, these things happen. Among them, the faults that War programs often have."""

import pytest

from cardfold.engine.errors import Problem
from cardfold.engine.table import fold_log
from cardfold.engine.values import as_json, encode
from cardfold.games.twelve_days import rules as twelve_days
from cardfold.games.war import rules as war
from cardfold.players import built_in
from tests.helpers import loaded, play_out, replay_of


def events_of(game, hands, moves=None, **options):
    body = loaded(game, len(hands), layout={"hands": hands}, moves=moves, options=options)
    return as_json(list(replay_of(body).events()))


def first(events, kind):
    return next(event for event in events if event["type"] == kind)


def test_suits_break_no_tie():
    assert first(events_of("war", [["AS", "2"], ["AC", "3"]]), "round_won")["winner"] == 1


def test_a_higher_card_loses_to_a_tie_below_it():
    events = events_of("war", [["A", "A"], ["2", "5"], ["2", "4"]])
    assert first(events, "war_declared")["contenders"] == [1, 2]
    assert first(events, "round_won")["winner"] == 1


@pytest.mark.parametrize(("when_short", "winner"), [("last_card", 0), ("lose", 1)])
def test_a_short_stack_in_a_war(when_short, winner):
    events = events_of("war", [["K"], ["K", "2", "3", "4", "5"]], when_short=when_short)
    assert events[-1]["result"]["winners"] == [winner]


def test_a_war_that_never_ends_is_proved_endless():
    cases = (play_out(loaded("war", 2, deal=d, options={"pickup": "seat_order"})) for d in range(9))
    assert "endless" in {table.result["outcome"] for table in cases}


def test_a_later_fix_to_a_rule_changes_no_stored_game(monkeypatch):
    replay = replay_of(loaded("war", 2))
    log = list(replay.events())
    monkeypatch.setattr(war, "RANK", {card: -rank for card, rank in war.RANK.items()})
    assert play_out(loaded("war", 2)).result != replay.table.result
    assert fold_log(replay.table.game, log) == replay.table


@pytest.mark.parametrize(("then", "now"), [(12, 10), (12, 14), (10, 12)])
def test_another_number_of_days_changes_no_stored_game(monkeypatch, then, now):
    monkeypatch.setattr(twelve_days, "DAYS", then)
    replay = replay_of(loaded("twelve_days", ["random"] * 3), [built_in("random")] * 3)
    game, stored = replay.table.game, list(map(encode, replay.events()))
    monkeypatch.setattr(twelve_days, "DAYS", now)
    assert play_out(loaded("twelve_days", ["random"] * 3)).result["rounds"] == now
    assert fold_log(game, map(game.decode_event, stored)) == replay.table


def test_equal_bids_cancel_and_the_gift_carries_over():
    moves = [{"seat": s, "type": kind, "card": 9} for kind in ("give", "bid") for s in range(3)]
    revealed = first(events_of("twelve_days", [[9, 9]] * 3, moves), "revealed")
    assert (revealed["winner"], revealed["cancelled"], revealed["carried_over"]) == (
        None,
        [9],
        True,
    )


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ({"seat": 1, "type": "play", "cards": [3]}, "play a run with a card of 5 or lower"),
        ({"seat": 1, "type": "play", "cards": [7, 8]}, "play a run with a card of 5 or lower"),
        ({"seat": 1, "type": "play", "cards": [3, 7]}, "neither a set"),
        ({"seat": 1, "type": "play", "cards": [3, 4]}, "Your hand lacks 4"),
        ({"seat": 2, "type": "pass"}, "Seat 2 owes no move"),
    ],
)
def test_a_refused_move_says_why(move, reason):
    lead = {"seat": 0, "type": "play", "cards": [6, 5]}
    with pytest.raises(Problem, match=reason):
        events_of("twelve_days_of_christmas", [[5, 6, 9], [3, 7, 8], [12]], [lead, move])
