"""Open seats, the lobby, clocks, autoplay, rematches and forks."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from cardfold.engine.replay import first_difference
from service import keys
from service.clock import now
from service.games import commands
from service.games.archive import history_of, stored_game
from service.games.uptime import deadline_after
from tests.api.helpers import streamed
from tests.client import Game, frames
from tests.helpers import contents, due, run_bots
from tests.servers import until
from workers.turns import play_turns

KEY = "a-random-key-of-enough-length"


def test_play_starts_when_every_seat_is_taken(api):
    game = api.create(players=["human", "open", "open"])
    view = game.view(0)
    assert (view["status"], view["to_move"], "hand" in view["state"]) == ("waiting", [], False)
    game.post("/moves", {"type": "give", "card": 1}, 0).refused(409, "not_started")

    name = '<b>Ζωή</b> 👩‍👧 "\u2028{0}%s'
    joined = game.post("/seats", {"name": name}, key=KEY)
    assert (joined.status, joined.ok["seat"]) == (201, 1)
    game.post("/start", {"bot": "greedy"}, 0).refused(403, "forbidden")
    started = game.post("/start", {"bot": "greedy"}, "owner").ok
    assert started["status"] == "playing"
    assert started["players"][1:] == [
        {"kind": "human", "name": name},
        {"kind": "greedy", "name": None},
    ]
    assert game.post("/seats", {"name": name}, key=KEY).ok == joined.ok
    assert len(api.get(game.path, token=joined.ok["token"]).ok["state"]["hand"]) == 12


def test_no_seat_in_a_full_or_finished_game(api, store):
    game = api.create("war", 2, options={"max_rounds": 1})
    before = contents(store)
    game.post("/seats").refused(409, "game_full")
    game.post("/start", None, "owner").refused(409, "game_full")
    assert contents(store) == before
    game.play().post("/seats").refused(409, "game_over")


def test_the_lobby_pages_through_listed_games_newest_first(api, monkeypatch):
    monkeypatch.setattr("service.games.commands.now", iter(range(now(), now() + 99)).__next__)
    games = [api.create("war", ["human", "open"], listed=True) for _ in range(7)]
    api.create("war", ["human", "open"])
    games.pop(2).post("/seats")
    api.call("DELETE", games[0].path, token=games.pop(0).owner)
    found, query = [], ""
    for _ in range(3):
        page = api.get(f"/v1/games?limit=2{query}").ok
        found, query = found + [game["id"] for game in page["games"]], f"&after={page['next']}"
    assert (found, page["next"]) == ([game.id for game in reversed(games)], None)


@pytest.fixture
def later(monkeypatch):
    start = now()

    def set_clock(seconds):
        for user in ("service.games.commands", "workers.turns"):
            monkeypatch.setattr(f"{user}.now", lambda: start + int(seconds * 1000))

    set_clock(0)
    return set_clock


def timed_out(game):
    return [event["seat"] for event in game.events() if event.get("timed_out")]


def test_random_moves_once_for_those_out_of_time(api, store, later):
    game = api.create(move_seconds=60)
    deadline = game.view()["deadline"]
    later(59.9)
    assert game.post("/moves", game.legal(1), 1).ok["deadline"] == deadline
    play_turns(store, game.id)
    assert timed_out(game) == []
    later(60)
    play_turns(store, game.id)
    play_turns(store, game.id)
    assert (timed_out(game), game.view()["turn"]) == ([0, 2], 2)
    assert game.view()["deadline"] > deadline


def test_a_stale_timer_never_moves_in_a_later_turn(api, store, later):
    game = api.create(move_seconds=60)
    later(59)
    game.play(moves=3)
    later(61)
    play_turns(store, game.id)
    assert timed_out(game) == []


def test_a_move_that_races_its_deadline_is_made_once(api, store, later, monkeypatch):
    game = api.create("twelve_days_of_christmas", move_seconds=1, seed=1)
    move, append = game.legal(0) | {"turn": 1}, store.log.append

    def human_first(*arguments):
        game.post("/moves", move, 0)
        return append(*arguments)

    later(1)
    monkeypatch.setattr(store.log, "append", human_first)
    play_turns(store, game.id)
    assert (game.view()["turn"], timed_out(game)) == (2, [])

    monkeypatch.setattr(store.log, "append", append)
    later(2)
    play_turns(store, game.id)
    game.post("/moves", {"type": "pass", "turn": 2}, 1).refused(409, "stale_turn")
    assert (game.view()["turn"], timed_out(game)) == (3, [1])


def test_autoplay_until_the_human_is_back(api, store):
    game = api.create()
    assert game.post("/autoplay", {"bot": "random"}, 1).ok["autoplay"] == [None, "random", None]
    assert due(store) == {game.id}
    run_bots(store, game)
    assert game.post("/autoplay", {"bot": None}, 1).ok["to_move"] == [0, 2]
    run_bots(store, game.play(moves=2))
    assert game.view()["to_move"] == [0, 1, 2]


def test_a_rematch(api):
    players = [{"name": "Ann"}, {"name": "Bo"}]
    game = api.create("war", players, seed=1, options={"max_rounds": 1}, move_seconds=600)
    game.post("/rematch", None, 0).refused(409, "not_finished")
    events = game.play().events()
    game.post("/rematch", None, "owner").refused(403, "forbidden")
    asked = game.post("/rematch", None, 1).ok
    assert (asked["seat"], asked["token"]) == (1, game.tokens[1])
    assert (game.view()["next_game"], game.events()) == (asked["id"], events)
    again = Game(api, game.created | {"id": asked["id"]}).play().view(0)
    assert all(again[f] == game.view(0)[f] for f in ("players", "options", "move_seconds", "seat"))
    assert (len(again["seed"]), len(again["commitment"])) == (32, 64)


def test_after_a_rematch_is_deleted_all_who_ask_get_one_new_game(api):
    game = api.create("war", 2, options={"max_rounds": 1}).play()
    closed = game.post("/rematch", None, 0, key=KEY).ok
    assert game.post("/rematch", None, 0, key=KEY).ok == closed
    api.call("DELETE", f"/v1/games/{closed['id']}", token=game.owner)
    assert game.view()["next_game"] is game.get("/replay").ok["next_game"] is None
    game.post("/rematch", None, 0, key=KEY).refused(404, "not_found")  # a late retry
    with ThreadPoolExecutor() as pool:
        ids = set(pool.map(lambda seat: game.post("/rematch", None, seat).ok["id"], [0, 1] * 3))
    assert ids == {game.view()["next_game"]} != {closed["id"]}
    assert api.get(f"/v1/games/{ids.pop()}", token=game.tokens[1]).ok["seat"] == 1


def test_only_games_that_need_a_kernel_wait_for_it(api, store, monkeypatch):
    monkeypatch.setattr("workers.kernels.is_ready", lambda game: False)
    games = [api.create(players=["human", "human", bot]) for bot in ("expert", "greedy", "random")]
    for game in games:
        play_turns(store, game.id)
    assert [game.view()["seq"] for game in games] == [2, 3, 3]
    assert store.indexes.until("due:experts", now() + 1_000) == [games[0].id]


@pytest.mark.parametrize("name", ["twelve_days", "twelve_days_of_christmas"])
def test_a_fork(api, store, name):
    original = api.create(name).play()
    record, events = original.get("/record").ok, original.events()
    assert api.create(**record).view()["result"] == record["result"]

    fork = api.create(
        **record | {"moves": record["moves"][:9], "players": ["random", "open", "open"]}
    )
    assert fork.post("/start", None, "owner").ok["turn"] > 1
    run_bots(store, fork)
    assert fork.get("/record").ok["moves"][:9] == record["moves"][:9]
    assert original.events() == events


@pytest.mark.parametrize("last_seen", ["x", "-1", "1.5", "3"])
def test_a_stream_cannot_resume_from_nowhere(api, last_seen):
    reply = api.create().get("/stream", headers={"Last-Event-ID": last_seen})
    assert "Last-Event-ID" in reply.refused(422, "invalid_request")["errors"]


def test_a_seat_that_is_left_is_open_again(api, store):
    game = api.create(players=["human", "open", "open"], listed=True)
    joined = game.post("/seats", key=KEY).ok
    game.tokens[1] = joined["token"]
    game.post("/leave", None, "owner").refused(403, "forbidden")
    left = game.post("/leave", None, 1, key=KEY).ok
    assert (left["players"][1], left["seat"]) == ({"kind": "open", "name": None}, None)
    assert game.post("/leave", None, 1, key=KEY).ok == left
    assert game.post("/seats", key=KEY).ok == joined
    game.get("", 1).refused(401, "unauthorized")
    game.post("/leave", None, 1).refused(401, "unauthorized")
    assert game.events()[-1]["type"] == "seat_left"

    assert [game.post("/seats").ok["seat"] for _ in range(2)] == [1, 2]
    game.post("/leave", None, 0).refused(409, "already_started")


def test_a_late_request_to_leave_evicts_nobody_else(api, monkeypatch):
    game, act = api.create(players=["human", "open", "open"]), commands.act

    def overtaken(*arguments):
        monkeypatch.setattr(commands, "act", act)
        assert game.post("/leave", None, 0).ok
        assert game.post("/seats", {"name": "Bo"}).ok["seat"] == 0
        return act(*arguments)

    monkeypatch.setattr(commands, "act", overtaken)
    game.post("/leave", None, 0).refused(401, "unauthorized")
    assert game.view()["players"][0]["name"] == "Bo"


def test_one_who_left_does_not_see_the_next_players_cards(api, store):
    game = api.create("twelve_days", ["human", "random", "open"])
    stream = api.target.test_client().get(f"{game.path}/stream?token={game.tokens[0]}")
    with stream, ThreadPoolExecutor() as pool:
        waiting = pool.submit(game.get, "?wait=20", 0)
        until(lambda: store.redis.pubsub_channels(f"*{game.id}*"))
        game.post("/leave", None, 0)
        game.tokens[0] = game.post("/seats").ok["token"]
        game.post("/start", None, "owner")
        waiting.result().refused(401, "unauthorized")
        assert [e["type"] for e in frames(stream.data.splitlines())] == [
            "game_created",
            "seat_left",
        ]
    assert "hand" in streamed(game, 0, 5)[-1]


def test_the_owner_stands_a_bot_in_for_an_absent_human(api, store, later):
    game = api.create(players=["human", "human", "random"])

    def stand_in(seat, caller="owner", bot="random"):
        return game.post("/autoplay", {"seat": seat, "bot": bot}, caller)

    game.post("/moves", game.legal(0), 0)
    later(119)
    assert stand_in(1).refused(409, "not_absent")["wait_seconds"] == 1
    later(120)
    for seat in (0, 2):
        stand_in(seat).refused(409, "not_absent")
    stand_in(3).refused(422, "invalid_request")
    stand_in(1, caller=0).refused(403, "forbidden")
    stand_in(1, bot=None).refused(403, "forbidden")
    game.post("/autoplay", {"bot": "random"}, "owner").refused(403, "forbidden")
    assert stand_in(1).ok["autoplay"] == [None, "random", None]
    run_bots(store, game)
    view = game.post("/autoplay", {"bot": None}, 1).ok
    assert (view["autoplay"], view["stand_in_moves"]) == ([None] * 3, [0, 2, 0])


@pytest.mark.parametrize("name", ["war", "twelve_days", "twelve_days_of_christmas"])
def test_the_clocks_moves_do_not_end_an_absence(api, store, later, name):
    game = api.create(name, 3, move_seconds=15, seed=1)

    def stand_in(seat):
        return game.post("/autoplay", {"seat": seat, "bot": "random"}, "owner")

    for seconds in range(15, 120, 15):
        later(seconds)
        play_turns(store, game.id)
    assert stand_in(1).refused(409, "not_absent")["wait_seconds"] == 15
    mover, *others = sorted(range(3), key=lambda seat: seat not in game.view()["to_move"])
    assert game.post("/moves", game.legal(mover), mover).ok
    assert game.post("/autoplay", {"bot": None}, others[0]).ok
    later(120)
    for seat in (mover, others[0]):
        stand_in(seat).refused(409, "not_absent")
    assert stand_in(others[1]).ok["autoplay"][others[1]] == "random"


def test_one_who_was_kept_waiting_is_not_absent(api, later):
    game = api.create("twelve_days_of_christmas")
    later(500)
    game.post("/moves", game.legal(0), 0)
    refusal = game.post("/autoplay", {"seat": 1, "bot": "random"}, "owner")
    assert refusal.refused(409, "not_absent")["wait_seconds"] == 120


@pytest.mark.parametrize("name", ["war", "twelve_days", "twelve_days_of_christmas"])
def test_a_stand_in_among_bots_keeps_its_pace_and_plays_the_same_game(api, store, later, name):
    options = {"max_rounds": 9} if name == "war" else {}
    body = {"players": ["human", "random", "random"], "seed": 1, "options": options}
    paced, unpaced = api.create(name, **body), api.create(name, **body)
    unpaced.post("/autoplay", {"bot": "random"}, 0)
    run_bots(store, unpaced)
    paced.post("/autoplay", {"bot": "random", "pause_ms": 2000}, 0)
    for moves in range(1, unpaced.view()["stand_in_moves"][0] + 1):
        for seconds, made in ((2 * moves - 0.001, moves - 1), (2 * moves, moves)):
            later(seconds)
            play_turns(store, paced.id)
            play_turns(store, paced.id)
            assert paced.view()["stand_in_moves"][0] == made
    assert paced.get("/record").ok == unpaced.get("/record").ok


def test_a_pause_keeps_no_human_waiting_and_ends_with_its_stand_in(api, store, later):
    game = api.create("war", 2, move_seconds=1)
    game.post("/autoplay", {"bot": "random", "pause_ms": 2000}, 0)
    for _ in range(3):
        game.post("/moves", {"type": "flip"}, 1)
        play_turns(store, game.id)
    assert game.view()["to_move"] == [1]
    game.post("/autoplay", {"bot": "random"}, 1)
    play_turns(store, game.id)
    assert (game.view()["turn"], store.indexes.oldest_due()) == (5, commands.now() + 2000)
    later(1.5)  # the clock did not run during the pause
    assert game.post("/autoplay", {"bot": None}, 0).ok["legal_moves"]
    play_turns(store, game.id)
    assert game.view()["to_move"] == [0]


def test_only_the_moves_of_bots_and_the_clock_count_as_stood_in(api, store, later):
    game = api.create(move_seconds=5)
    game.post("/autoplay", {"bot": "random"}, 0)
    game.post("/moves", game.legal(0), 0)
    game.post("/autoplay", {"bot": None}, 0)
    game.post("/moves", game.legal(1), 1)
    later(5)
    play_turns(store, game.id)
    assert game.play().view()["stand_in_moves"] == [0, 0, 1]
    assert first_difference(*history_of(stored_game(store.log, game.id))) is None


def test_a_game_without_autoplay(api, store, later):
    game = api.create("war", 2, allow_autoplay=False, options={"max_rounds": 1})
    later(999)
    for caller in (0, "owner"):
        game.post("/autoplay", {"seat": 0, "bot": "random"}, caller).refused(403, "forbidden")
    rematch = game.play().post("/rematch", None, 0).ok
    assert api.get(f"/v1/games/{rematch['id']}").ok["allow_autoplay"] is False
    assert game.get("/record").ok["format"] == 1


def test_a_rematch_gives_the_others_time_to_come(api, store, later):
    first = api.create("war", 2, move_seconds=15, options={"max_rounds": 3}).play()
    game = Game(api, first.created | {"id": first.post("/rematch", None, 0).ok["id"]})
    later(134)
    play_turns(store, game.id)
    assert timed_out(game) == []
    later(135)
    play_turns(store, game.id)
    later(150)
    play_turns(store, game.id)
    assert timed_out(game) == [0, 1, 0, 1]


@pytest.mark.parametrize("first", [0, 1])
def test_a_rematchs_deadline_holds_when_the_others_come(api, store, later, first):
    ended = api.create(players=3, move_seconds=15).play()
    game = Game(api, ended.created | {"id": ended.post("/rematch", None, 2).ok["id"]})
    shown = game.view()["deadline"]
    later(22)
    for seat in (first, 1 - first):
        assert game.post("/moves", game.legal(seat), seat).ok["deadline"] == shown
    play_turns(store, game.id)
    assert timed_out(game) == []
    game.post("/moves", game.legal(2), 2)
    later(37)
    play_turns(store, game.id)
    assert timed_out(game) == [0, 1, 2]


@pytest.mark.parametrize(
    ("clock", "outages", "due"),
    [
        (600, [(-50, -10)], 600),
        (600, [(-50, 10)], 610),
        (600, [(10, 40), (100, 400)], 930),
        (600, [(10, 50), (20, 30), (40, 60)], 650),
        (600, [(590, 595)], 655),
        (15, [(10, 40)], 55),
    ],
)
def test_an_outage_is_given_back_in_full(api, store, clock, outages, due):
    game = api.create("war", 2, move_seconds=clock)
    table = store.log.load(game.id).table
    times = [tuple(table.turn_began_at + 1000 * time for time in pair) for pair in outages]
    assert deadline_after(times, table) == table.turn_began_at + 1000 * due


def test_a_view_shows_that_the_clock_holds_while_no_worker_is_there(api, store, later):
    later(-500)
    game = api.create("war", 2, move_seconds=600)
    store.redis.hset(keys.key(keys.SERVICE, "heartbeats"), "bots", now() - 300_000)

    def seconds_left():
        return datetime.fromisoformat(game.view()["deadline"]).timestamp() - now() / 1000

    assert until(lambda: seconds_left() > 395) and seconds_left() <= 400


def test_the_terms_are_shown_before_joining(api):
    record = api.create().play().get("/record").ok
    moves = record["moves"][:4]
    view = api.create(**record | {"players": ["open"] * 3, "moves": moves}).view()
    assert view["opening_moves"] == [sum(m["seat"] == s for m in moves) for s in range(3)]
