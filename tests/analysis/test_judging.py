"""What an analysis says, from Python and from the command."""

import json
import re

import pytest

import cardfold as library
from cardfold.analysis import judge
from cardfold.engine.views import local_view
from tests.analysis.records import WITH_CHOICES, ending_soon, record_of
from tests.games.small import BlindNoughts
from tests.helpers import cardfold, loaded, replay_of


def moves_of(record):
    return library.analyse(record)["moves"]


@pytest.mark.parametrize("game", WITH_CHOICES)
@pytest.mark.parametrize("seats", [3, 6])
def test_each_move_is_judged_among_all_that_were_legal(game, seats):
    record = record_of(game, 14, seats)
    for index, (judged, made) in enumerate(zip(moves_of(record), record["moves"], strict=True)):
        assert judged["move"] | {"seat": judged["seat"]} == made
        before = replay_of(loaded(**record_of(game, index, seats)))
        list(before.events())
        chances = {json.dumps(one["move"]): one["chance"] for one in judged["options"]}
        legal = local_view(before.table, made["seat"])["legal_moves"]
        assert sorted(chances) == sorted(map(json.dumps, legal))
        ranked = list(chances.values())
        assert ranked == sorted(ranked, reverse=True) and 0 <= ranked[-1] <= ranked[0] <= 1
        assert judged["loss"] == ranked[0] - chances[json.dumps(judged["move"])]
        assert len(judged["chances"]) == seats and min(judged["chances"]) >= 0
        assert sum(judged["chances"]) == pytest.approx(1)


@pytest.mark.parametrize("game", WITH_CHOICES)
def test_neither_later_moves_nor_the_players_change_a_judgement(game):
    renamed = {"players": ["human", {"kind": "greedy", "name": "Bo"}, "open"]}
    assert moves_of(record_of(game, 5) | renamed) == moves_of(record_of(game, 9))[:5]


@pytest.mark.parametrize("game", WITH_CHOICES)
def test_a_move_is_judged_without_the_cards_that_its_seat_cannot_see(game):
    own, low, high = [5, 8, 8, 11], [1, 2, 2, 3], [10, 12, 12, 12]
    move = {"type": "give", "card": 8} if game == "twelve_days" else {"type": "play", "cards": [8]}
    body = {"game": game, "players": 3, "moves": [move | {"seat": 0}]}
    (one,), (other,) = (
        moves_of(body | {"seed": seed, "layout": {"hands": [own, *rivals]}})
        for seed, rivals in (("a", [low, high]), ("b", [high, [6, 7, 9, 9]]))
    )
    assert (one["options"], one["loss"]) == (other["options"], other["loss"])
    assert one["chances"] != other["chances"]


def test_a_sealed_card_does_not_count_against_the_next_mover():
    record = record_of(moves=2)
    first, second = record["moves"]
    others = [one["move"] for one in moves_of(record)[0]["options"]]
    changed = next(move for move in others if move["card"] != first["card"]) | {"seat": 0}
    again = moves_of(record | {"moves": [changed, second]})
    assert again[1]["options"] == moves_of(record)[1]["options"]


def test_a_win_that_was_thrown_away_is_a_loss():
    blunder, last = moves_of(ending_soon())
    assert blunder["options"][0]["move"] == {"type": "play", "cards": [9, 9]}
    assert blunder["loss"] > 0.1
    assert (last["loss"], last["chances"]) == (0, [0, 1, 0])


def test_a_shared_win_is_split():
    records = (record_of(seed=f"tie {n}") for n in range(1_000))
    tied = next(record for record in records if len(record["result"]["winners"]) == 2)
    (last,) = judge(loaded(**tied), slice(-1, None))
    assert last["chances"] == [0.5 * (seat in tied["result"]["winners"]) for seat in range(3)]


def test_moves_are_read_as_people_type_them():
    typed = {"seat": "0", "type": "Play", "cards": ["9", 9.0], "turn": 1}
    (judged,) = moves_of(ending_soon() | {"moves": [typed]})
    assert (judged["move"], judged["loss"]) == ({"type": "play", "cards": [9, 9]}, 0)


@pytest.mark.parametrize(
    ("record", "code", "cause"),
    [
        ({"game": "war", "players": 2, "seed": 1}, "invalid_request", "no choices"),
        ({"game": "blind_noughts", "players": 2, "seed": 1}, "invalid_request", "Add `imagine"),
        ({"game": "twelve_days", "players": 3}, "invalid_request", "Needs a seed"),
        (ending_soon() | {"moves": [{"seat": 1, "type": "pass"}]}, "illegal_move", "Move 0"),
        (ending_soon() | {"result": {"winners": [0]}}, "result_mismatch", "ends with"),
        ([], "invalid_request", "Must be an object"),
    ],
)
def test_bad_input_is_refused_alike_everywhere(record, code, cause, api, store):
    library.deal(BlindNoughts(), players=2)
    with pytest.raises(library.InvalidInput, match=cause) as refusal:
        library.analyse(record)
    report = api.post("/v1/analyses", record).refused(422, code)
    assert (refusal.value.code, refusal.value.detail) == (code, report["detail"])
    assert store.redis.keys("*{analyses}*") == store.redis.keys("rq:*") == []
    ended = cardfold("analyse", "-", input=json.dumps(record))
    assert (ended.exit_code, ended.stdout) == (1, "") and report["detail"] in ended.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_prints_what_the_library_gives(tmp_path, encoding):
    record, file = record_of(moves=4), tmp_path / "a game.json"
    file.write_text(json.dumps(record, indent=1), encoding, newline="\r\n")
    assert json.loads(cardfold("analyse", file, "--json").stdout) == library.analyse(record)


def test_the_command_picks_a_deal_from_a_file_of_records(tmp_path):
    first, second, file = ending_soon(), record_of(moves=2) | {"deal": 0}, tmp_path / "records"
    file.write_text(f"{json.dumps(first | {'deal': 7})}\n{json.dumps(second)}\n")
    assert "Pick one with --deal" in cardfold("analyse", file).stderr
    picked = cardfold("analyse", file, "--deal", 0, "--json").stdout
    assert json.loads(picked) == library.analyse(second)
    assert "only deal 0" in cardfold("analyse", "-", "--deal", 7, input=json.dumps(second)).stderr


def test_the_command_tells_it_in_words():
    record = ending_soon()
    record["players"][2]["name"] = "C\u202ey"
    told = cardfold("analyse", "-", input=json.dumps(record)).stdout
    assert "  After move 2: Ada 0%, Bo 100%, Cy 0%\n" in told
    assert re.search(r"  Ada\n    Move 1: play 9 \(\d+%\)\. Better: play 9 9 \(\d+%\)\.\n", told)
    assert "  Bo\n    No move lost even 1 point.\n" in told
    assert "no moves" in cardfold("analyse", "-", input=json.dumps(record_of(moves=0))).stdout
