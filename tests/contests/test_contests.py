"""Contests, with the workers' part done step by step."""

import json
from contextlib import suppress
from itertools import count

import pytest

import cardfold as library
from cardfold import Problem, own_games
from cardfold.arena.standings import Outcome, Standings
from cardfold.games import GAMES
from service import keys
from service.clock import now
from service.contests.contest import Counted, Seated
from service.games import commands
from service.settings import Settings
from tests.contests.helpers import KEY, SHORT, Contest, Player
from tests.helpers import at_once, cardfold
from tests.workers.test_own_rules import BROKEN
from workers import contests, ledger, sweeps
from workers.turns import play_turns


def go_away(store, player):
    store.redis.zrem(keys.key(player.id[0], "present"), player.id)


@pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)
def test_a_tournament_from_open_to_finished(api, store):
    cup = Contest(api, games=8, house=["random"])
    players = cup.with_entrants(3)
    cup.step(store, players)
    assert (cup.view()["status"], cup.in_progress(store)) == ("open", [])
    assert cup.post("start").ok["status"] == "running"
    cup.play_out(store, players)
    view, games = cup.view(), cup.games()
    assert view["games_done"] == len({game["id"] for game in games}) == 8
    assert [row["games"] for row in view["table"]] == [6] * 4
    ratings = [row["rating"] for row in view["table"]]
    assert ratings == sorted(ratings, reverse=True) and cup.rows()["random"]["player"] is None

    names, records = list(cup.rows()), [api.get(f"/v1/games/{g['id']}/record").ok for g in games]
    standings = Standings(GAMES[SHORT["game"]], 4, 3)
    for game, end in zip(games, map(library.replay, records), strict=True):
        lineup = list(map(names.index, game["names"]))
        standings.add_games([Outcome(lineup, end.result["winners"], end.payoffs(end.result), [])])
    for n, rating in standings.ratings().items():
        assert rating["rating"] == ratings[n]
        assert rating["ci95"] == view["table"][n]["ci95"]
    assert len({record["seed"] for record in records}) == 8
    cup.enter(Player(api, "Late")).refused(409, "contest_over")
    assert players[0].get("/v1/me").ok["contests"][0]["status"] == "finished"


def test_entering(api_with):
    cup = Contest(api := api_with(api_key=None), house=["greedy"])
    ann = Player(api, "Zoë")
    cup.enter(ann, entry_code="WRONG").refused(403, "forbidden")
    ann.post(f"{cup.path}/entrants").refused(403, "forbidden")
    api.post(f"{cup.path}/entrants", {"entry_code": cup.code}).refused(401, "unauthorized")
    as_typed = f" {cup.code[:5].lower()}-{cup.code[5:]} "
    assert [cup.enter(ann, entry_code=as_typed).status, cup.enter(ann).status] == [201, 200]
    for name in ("ZOË", "zoe\u0308 ", "Zo\u200bë", "Greedy"):
        cup.enter(Player(api, name)).refused(409, "name_taken")
    twins = [Player(api, "Twin") for _ in range(4)]
    assert sorted(at_once([lambda p=p: cup.enter(p).status for p in twins])) == [201, 409, 409, 409]
    ann.post(f"{cup.path}/start").refused(403, "forbidden")
    api.post(f"{cup.path}/close").refused(401, "unauthorized")


def test_the_api_key_guards_the_making_and_not_the_entering(api_with):
    api, body = api_with(api_key="k"), {"name": "Cup", "listed": True} | SHORT
    api.post("/v1/contests", body).refused(401, "unauthorized")
    made, again = (
        api.post("/v1/contests", body, key=KEY, headers={"X-API-Key": "k"}).ok for _ in "12"
    )
    entry = Player(api).post(
        f"/v1/contests/{made['id']}/entrants", {"entry_code": made["entry_code"]}
    )
    assert (entry.status, made) == (201, again)
    assert [one["id"] for one in api.get("/v1/contests").ok["contests"]] == [made["id"]]
    assert api.call("DELETE", f"/v1/contests/{made['id']}", token=made["owner_token"]).status == 204
    assert api.get("/v1/contests").ok["contests"] == []


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"seats": 2}, "seats"),
        ({"options": {"hand_size": 99}}, "options.hand_size"),
        ({"game": "war", "options": {}, "house": ["expert"]}, "house.0"),
        ({"house": ["human"]}, "house.0"),
        ({"games": 0}, "games"),
        ({"name": " "}, "name"),
    ],
)
def test_bad_terms_are_named(api, terms, field):
    refusal = api.post("/v1/contests", {"name": "Cup"} | SHORT | terms)
    assert list(refusal.refused(422, "invalid_request")["errors"]) == [field]


def test_a_game_in_progress_gives_nothing_away_and_cannot_be_escaped(api, store):
    cup = Contest(api, games=1, house=["random"])
    (ann,) = cup.with_entrants(1)
    cup.post("start")
    cup.step(store, [])
    (view,), state = ann.turns(), store.contests.load(cup.id).state
    path, seed = f"/v1/games/{view['id']}", store.log.load(view["id"]).table.setup.seed
    assert (view["contest"], view["banks"], len(view["players"])) == (cup.id, [30] * 3, 3)
    seen = [ann.get(one).content.decode() for one in (path, f"{path}/events", cup.path, "/v1/me")]
    assert not any(secret in text for text in seen for secret in (seed, state.founded.secret))
    assert cup.games() == []
    for action in ("autoplay", "rematch"):
        ann.post(f"{path}/{action}").refused(403, "forbidden")
    api.call("DELETE", path, token=ann.key).refused(403, "forbidden")
    ann.post(f"{path}/leave").refused(409, "already_started")
    api.call("DELETE", cup.path, token=cup.owner).refused(409, "not_finished")


def test_late_moves_empty_the_bank_and_the_game_is_played_out_as_a_loss(api_with, store):
    cup = Contest(
        api := api_with(operator_key="op"),
        game="twelve_days",
        options={},
        games=1,
        move_seconds=2,
        bank_seconds=5,
    )
    leaver, *others = cup.with_entrants(3)
    cup.post("start")
    cup.step(store, [])
    (game_id,), banks = cup.in_progress(store), []
    path, seat = f"/v1/games/{game_id}", leaver.turns()[0]["seat"]
    for _ in range(3):
        for player in others:
            player.move()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(commands, "now", lambda: store.log.load(game_id).table.deadline)
            play_turns(store, game_id)
        banks.append(leaver.get(path).ok["banks"][seat])
    assert (banks, leaver.turns(), leaver.get(path).ok["forfeits"]) == ([3, 1, 0], [], [seat])
    leaver.post(f"{path}/moves", {"type": "bid", "card": 1}).refused(409, "forfeited")
    api.call("DELETE", "/v1/me", token=leaver.key)
    cup.play_out(store, others)
    row, (game,) = cup.rows()["Team 0"], cup.games()
    assert (row["faults"], row["forfeits"], row["win_rate"], row["present"]) == (3, 1, 0, False)
    assert (game["forfeits"], cup.view()["table"][-1]) == ([seat], row)
    assert others[0].games()[0]["forfeits"] == [seat]
    in_words = api.get(path, headers={"Accept": "text/plain"}).content
    assert b"Seat %d has used up its time and forfeited" % seat in in_words
    (entry,) = api.get("/v1/feed", token="op").ok["games"]
    assert (entry["contest"], entry["stand_in_moves"][seat]) == (cup.id, 24)


def test_a_forfeit_that_wins_is_listed_as_a_loss(api, store):
    cup = Contest(api)
    cup.with_entrants(3)
    game = Counted(0, "0" * 32, (0, 1, 2), (1,), (0, 1, 0), forfeits=(1,), faults=(0, 3, 0))
    store.contests.change(cup.id, lambda _: [Seated(0, game.lineup), game])
    assert [(one["winners"], one["payoffs"]) for one in cup.games()] == [([], [0, 0, 0])]


def test_one_who_never_plays_comes_last_and_changes_no_rating(api, store):
    cup = Contest(api)
    absent, *players = cup.with_entrants(4)
    go_away(store, absent)
    cup.post("start")
    while cup.view()["games_done"] < 9:
        cup.step(store, players)
    for player in players:
        cup.enter(player, at_once=0)
    while cup.in_progress(store):
        cup.step(store, players)
    *rated, last = cup.view()["table"]
    assert (last["name"], last["rating"], last["ci95"]) == ("Team 0", rated[-1]["rating"], None)
    names, alone = [row["name"] for row in rated], Standings(GAMES[SHORT["game"]], 3, 3)
    for game in cup.games():
        lineup = list(map(names.index, game["names"]))
        alone.add_games([Outcome(lineup, game["winners"], game["payoffs"], [])])
    assert [row["ci95"] for row in rated] == [alone.ratings()[n]["ci95"] for n in range(3)]
    cup.enter(Player(api, "Late"), at_once=0)
    assert cup.view()["table"][:3] == rated and cup.rows()["Late"]["rating"] == last["rating"]


@pytest.mark.parametrize("entrants", [1, 2])
def test_a_game_for_one_is_rated_though_all_have_won(entrants):
    standings = Standings(GAMES["war"], 2, 1)
    standings.add_games([Outcome([n], [0], [1], []) for n in range(entrants)])
    ratings = standings.ratings().values()
    assert [(one["rating"], bool(one["ci95"])) for one in ratings] == [(0, entrants > 1)] * 2


def test_no_entry_and_no_lost_append_has_the_log_read_again(api, store, monkeypatch):
    cup, made = Contest(api), []
    monkeypatch.setattr(ledger, "Ledger", lambda one, new=ledger.Ledger: made.append(1) or new(one))
    players, append, entries = cup.with_entrants(3), store.contests.append, count()
    cup.post("start")

    def overtaken(*arguments, **more):
        if (number := next(entries)) % 3:
            cup.enter(Player(api, f"Late {number}"), at_once=0)
        return append(*arguments, **more)

    monkeypatch.setattr(store.contests, "append", overtaken)
    while cup.view()["games_done"] < 8:
        cup.step(store, players)
    view = cup.view()
    assert (len(made), view["entrants"] > 6) == (1, True)
    assert sum(row["games"] for row in view["table"]) == 3 * view["games_done"]


def test_one_who_is_there_for_one_contest_is_absent_from_the_others(api, store):
    practice, cup, ann = Contest(api, house=["random"]), Contest(api, house=["random"]), Player(api)
    for one in (practice, cup):
        one.enter(ann), one.post("start")
    go_away(store, ann)
    ann.get("/v1/me", headers={"Cardfold-Contest": "x"}).refused(422, "invalid_request")
    assert ann.get("/v1/me/turns?wait=0.01", headers={"Cardfold-Contest": cup.id}).ok
    for one in (practice, cup):
        contests.advance(store, one.id)
    assert (practice.rows()["Ann"]["present"], practice.in_progress(store)) == (False, [])
    assert cup.rows()["Ann"]["present"] and cup.in_progress(store)


def test_a_forfeit_that_wins_is_rated_no_higher_than_a_loss():
    def rating(winner, forfeits):
        standings = Standings(GAMES["war"], 3, 2)
        for n in range(12):
            standings.add_games([Outcome((n % 3, (n + 1) % 3), [n % 2], [1 - n % 2, n % 2], [])])
        standings.add_games([Outcome((0, 1), [winner], [1 - winner, winner], forfeits)])
        return standings.ratings()[0]["rating"]

    assert rating(1, [0]) == rating(1, []) == rating(0, [0])


def test_one_who_is_away_or_on_a_break_is_not_seated_until_they_are_back(api, store):
    cup = Contest(api)
    away, resting, *others = cup.with_entrants(5)
    assert cup.enter(resting, at_once=0).status == 200
    go_away(store, away)
    cup.post("start")
    while not cup.view()["games_done"]:
        cup.step(store, others)
    assert not cup.rows()["Team 0"]["present"]
    assert away.games() == resting.games() == []
    store.redis.zadd(keys.key(away.id[0], "present"), {away.id: now() + 10**6})
    cup.enter(resting, at_once=1)
    while not (away.games() and resting.games()):
        cup.step(store, others)
    assert len(away.games()) <= 4 and len(resting.games()) == 1


def test_closing_a_ladder_lets_its_games_end(api, store):
    cup = Contest(api)
    players = cup.with_entrants(3)
    cup.post("start")
    cup.step(store, [])
    begun = cup.in_progress(store)
    assert cup.post("close").ok["status"] == "running" and len(begun) > 1
    cup.play_out(store, players)
    assert {game["id"] for game in cup.games()} == set(begun)
    first = api.get(f"{cup.path}/games?limit=1").ok
    assert (
        first["games"] + api.get(f"{cup.path}/games?after={first['next']}").ok["games"]
        == cup.games()
    )
    assert Contest(api).post("close").ok["status"] == "finished"


def test_a_worker_that_dies_at_any_point_loses_no_game_and_makes_none_twice(
    api, store, monkeypatch
):
    cup = Contest(api, games=6, house=["random"])
    players, run = cup.with_entrants(2), store.scripts.write
    cup.post("start")
    for survived in count():
        writes = count()

        def dying(*arguments, survived=survived, writes=writes, **more):
            if (number := next(writes)) == survived % 3 and survived % 2:
                run(*arguments, **more)
            if number == survived % 3:
                raise KeyboardInterrupt
            return run(*arguments, **more)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(store.scripts, "write", dying)
            contests.advance(store, cup.id)
        for game_id in filter(store.log.exists, cup.in_progress(store)):
            play_turns(store, game_id)
        if not sum(len(player.move()) for player in players) and cup.view()["status"] == "finished":
            break
    assert [row["games"] for row in cup.view()["table"]] == [6] * 3
    verified = cardfold("verify", env={"REDIS_URL": store.url}).stdout
    assert verified == "6 games, 2 players, 1 contests verified, 0 at fault.\n"


def test_two_workers_at_once_count_each_game_once(api, store):
    cup = Contest(api, games=9)
    players = cup.with_entrants(4)
    cup.post("start")
    while cup.view()["status"] != "finished":
        at_once([lambda: contests.advance(store, cup.id)] * 3)
        for player in players:
            player.move()
    assert sum(row["games"] for row in cup.view()["table"]) == 27
    assert len(store.redis.keys("*:game:*:events")) == 9


def test_retention_waits_until_a_game_is_counted(api, store, monkeypatch):
    cup = Contest(api, games=1)
    players = cup.with_entrants(3)
    cup.post("start")
    cup.step(store, [])
    while sum(len(player.move()) for player in players):
        pass
    monkeypatch.setattr("workers.sweeps.now", lambda: now() + 10**9)
    for is_kept in (True, False):
        sweeps.delete_expired(store, Settings(keep_finished_days=1))
        assert bool(players[0].games()) == is_kept
        cup.step(store, [])
    assert cup.view()["games_done"] == 1


def test_games_whose_rules_fail_are_void_and_do_not_go_on_for_ever(api_with, store, monkeypatch):
    own_games.load(BROKEN)
    options = {"fault": "raises", "at_count": 0}
    cup = Contest(api_with(), game="broken", seats=2, options=options, house=["random"], games=5)
    cup.with_entrants(1)
    cup.post("start")
    monkeypatch.setattr(contests, "OVERDUE_MS", -(10**9))
    monkeypatch.setattr(commands, "now", count(now(), 10**5).__next__)
    while cup.view()["status"] != "finished":
        contests.advance(store, cup.id)
        for game_id in cup.in_progress(store):
            with suppress(Problem):
                play_turns(store, game_id)
    assert (cup.view()["games_done"], cup.view()["games_void"] > 10) == (0, True)


def test_an_export_from_the_middle_goes_on_in_another_store(api, store, tmp_path):
    cup, where = Contest(api, games=12, house=["random"]), {"env": {"REDIS_URL": store.url}}
    players = cup.with_entrants(3)
    cup.post("start")
    while not cup.view()["games_done"]:
        cup.step(store, players)

    def seen():
        return (
            cup.view()["table"],
            cup.games(),
            [(p.get("/v1/me").ok, p.games(), p.turns()) for p in players],
        )

    before, file = seen(), tmp_path / "all.ndjson.gz"
    assert cardfold("export", file, **where).exit_code == 0
    present = {name: store.redis.dump(name) for name in store.redis.keys("*:present")}
    store.redis.flushall()
    for name, value in present.items():
        store.redis.restore(name, 0, value)
    assert "3 players, 1 contests imported, 0 already" in cardfold("import", file, **where).stdout
    assert cardfold("import", file, **where).stdout.startswith("0 games imported")
    assert seen() == before
    cup.play_out(store, players)
    assert len(cup.games()) == 12 and cardfold("verify", **where).exit_code == 0


def test_verify_finds_a_game_that_was_counted_wrongly(api, store):
    cup, where = Contest(api, games=1), {"env": {"REDIS_URL": store.url}}
    players = cup.with_entrants(3)
    cup.post("start")
    cup.play_out(store, players)
    *others, contest = map(json.loads, cardfold("export", **where).stdout.splitlines())
    contest["events"][-2]["payoffs"] = [1, 1, 1]
    store.redis.flushall()
    cardfold("import", input="\n".join(map(json.dumps, [*others, contest])), **where)
    assert "otherwise than it ended" in cardfold("verify", **where).stderr
