"""No game and no client keeps the workers, or Redis's memory, from the rest."""

from contextlib import ExitStack

import pytest
from filelock import FileLock
from redis import Redis

from cardfold.compiled.cache import folder_of
from service import keys
from service.clock import now
from tests.client import Api, Game
from tests.helpers import contents, due
from tests.servers import RedisServer, Web, until, worker
from workers import chunks as queued
from workers.turns import play_turns

ENDLESS = {"game": "war", "seed": 1, "deal": 2, "options": {"pickup": "seat_order"}}
SMALL = {"game": "war", "players": 2, "games": 1_000}
HUGE = SMALL | {"games": 10**9}
ANN, BO = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))


def endless(api, first="random", client=()):
    body = ENDLESS | {"players": [first, "random", "random", "random"]}
    return Game(api, api.post("/v1/games", body, headers=client).ok)


@pytest.fixture
def deployed(tmp_path, compiled):
    """Starts Redis, a web process behind one proxy, and a worker."""
    with ExitStack() as stack:

        def start(queue, **settings):
            server = stack.enter_context(RedisServer(tmp_path / "redis"))
            stack.enter_context(worker(tmp_path, server.url, queue))
            web = Web(tmp_path, server.url, CARDFOLD_TRUSTED_PROXIES=1, **settings)
            stack.enter_context(web)
            until(lambda: web.health()["workers"][queue])
            return Api(web.url), Redis(port=server.port)

        yield start


def test_each_kind_of_game_has_its_lane(api, store):
    out = endless(api, "human")
    while out.view()["seq"] < 1_000:
        if 0 in out.view()["to_move"]:
            out.post("/moves", {"type": "flip"}, 0)
        play_turns(store, out.id)
    bots = ("random", "expert", "search")
    quick, expert, slow = (api.create(players=["human", "greedy", bot]) for bot in bots)
    unwatched = api.create(players=["greedy"] * 3)
    lanes = [due(store, lane) for lane in ("bots", "experts", "slow_bots", "background")]
    assert lanes == [{quick.id}, {expert.id}, {slow.id}, {out.id, unwatched.id}]


def test_many_turns_make_one_job(api, store):
    for _ in range(20):
        api.create(players=["human", "random", "random"])
        store.jobs.call("bots")
    assert store.jobs.depths()["bots"] == 1 and len(due(store)) == 20


@pytest.mark.slow
def test_a_human_plays_on_while_the_other_lanes_stand_still(tmp_path, redis_url, api, compiled):
    with worker(tmp_path, redis_url, "bots") as bots:
        others = [endless(api), api.create(players=["human", "search", "search"])]
        until(lambda: all(game.view()["seq"] > 2 for game in others))
        for member in bots.family()[1:]:
            member.suspend()
        assert api.create(players=["human", "greedy", "greedy"]).play().view()["result"]


@pytest.mark.slow
def test_and_they_go_on_while_humans_keep_the_worker_busy(deployed):
    api, _ = deployed("bots")
    game = api.create("war", ["random"] * 2, seed=1, options={"max_rounds": 50})
    until(lambda: api.create(players=["human", "random", "random"]) and game.view()["result"])


@pytest.mark.slow
def test_greedy_plays_while_no_kernel_can_be_had(tmp_path, redis_url, api, monkeypatch):
    folder = (cache := tmp_path / "cache") / folder_of(queued.GAMES["twelve_days"].kernel).name
    folder.mkdir(mode=0o755, parents=True)
    empty = {"CARDFOLD_CACHE_DIR": cache, "XDG_CACHE_HOME": cache, "TMPDIR": cache}
    with FileLock(folder / "lock"), worker(tmp_path, redis_url, "bots", **empty):
        waiting = api.create(players=["human", "expert", "expert"])
        assert api.create(players=["human", "greedy", "greedy"]).play().view()["result"]
        assert waiting.view()["seq"] == 2


def test_a_game_that_only_its_clock_plays_is_background_until_a_human_moves(
    api, store, monkeypatch
):
    game = api.create("war", 2, seed=1, move_seconds=1)
    for turn in range(1, 14):
        monkeypatch.setattr("service.games.commands.now", lambda turn=turn: now() + 2_000 * turn)
        play_turns(store, game.id)
    assert store.indexes.until("background", now() + 10**6) == [game.id]
    game.post("/moves", {"type": "flip"}, 0)
    assert store.indexes.until("background", now() + 10**6) == []
    assert store.indexes.until("due", now() + 10**6) == [game.id]


@pytest.mark.parametrize(
    ("settings", "client", "is_delayed"),
    [
        ({}, ANN, True),
        ({}, {}, False),
        ({"rate_limit": 9}, {}, True),
        ({"rate_limit": 0}, ANN, False),
        ({"bot_share": 0}, ANN, False),
        ({"bot_share": 1}, {}, True),
    ],
)
def test_who_has_a_share(api_with, store, monkeypatch, settings, client, is_delayed):
    monkeypatch.setattr("service.api.guards.DEFAULT_BOT_SHARE", 1)
    api = api_with(trusted_proxies=1, **settings)
    game = endless(api, client=client)
    for _ in range(2):
        play_turns(store, game.id)
    assert due(store, "background") == (set() if is_delayed else {game.id})
    assert not any(b"192.0.2" in value for value in contents(store).values())
    api.call("DELETE", game.path, token=game.owner)
    assert not store.redis.keys("*:shares") + store.redis.keys("cardfold:*:background")


def test_a_game_that_was_deleted_by_hand_is_swept_only_once(api, store):
    game = endless(api)
    store.redis.delete(keys.game(game.id, "events"))
    with pytest.raises(Exception, match="no game with this id"):
        play_turns(store, game.id)
    assert not store.redis.keys("cardfold:*:background")


@pytest.mark.slow
def test_bot_work_beyond_a_clients_share_is_delayed_and_goes_on(deployed):
    (api, _), began = deployed("bots", CARDFOLD_BOT_SHARE=6_000), now()
    games = [endless(api, client=ANN) for _ in range(2)]

    def events():
        return sum(game.view()["seq"] for game in games)

    body = {"game": "war", "players": ["random", "random"], "seed": 42}
    others = Game(api, api.post("/v1/games", body, headers=BO).ok)
    assert others.get("?wait=25").ok["status"] == "finished"
    own = Game(api, api.post("/v1/games", body | {"players": ["human", "random"]}, headers=ANN).ok)
    assert own.play(moves=20).view()["turn"] >= 20
    for _ in range(2):
        until(lambda seen=events(): events() > seen)  # noqa: B008
    assert events() < 6_000 + 100 * (now() - began) / 1000 + 2 * 400  # and a job each


@pytest.mark.slow
def test_games_without_a_human_wait_for_room(deployed):
    api, redis = deployed("bots")
    human = api.create("war", ["human", "random"], seed=42).play(moves=1)
    redis.config_set("maxmemory", redis.info()["used_memory"] + 3 * 2**20)
    games = [endless(api) for _ in range(3)]

    def seqs():
        return [game.view()["seq"] for game in games]

    until(lambda: redis.info()["used_memory"] > 0.8 * redis.info()["maxmemory"])
    human.play(moves=100)
    assert api.get("/health").ok["status"] == "ok" and api.create()
    waited_at = seqs()
    redis.config_set("maxmemory", 0)
    until(lambda: all(seq > before for seq, before in zip(seqs(), waited_at, strict=True)))


def test_a_client_gets_a_quarter_of_the_places_and_loopback_all(api_with):
    api = api_with(trusted_proxies=1, max_simulations=8)

    def start(client):
        return api.post("/v1/simulations", HUGE, headers=client)

    first, _ = start(ANN).ok, start(ANN).ok
    assert "A client may run at most 2" in start(ANN).refused(429, "rate_limited")["detail"]
    api.post(f"/v1/simulations/{first['id']}/cancel", token=first["owner_token"])
    assert [start(client).status for client in (ANN, BO, *[{}] * 6)] == [202] * 7 + [429]


def test_simulation_time_is_shared_by_client(api_with, store, monkeypatch, compiled):
    monkeypatch.setattr("cardfold.simulation.pace.CHUNK_SECONDS", 0.03)
    api = api_with(trusted_proxies=1)
    ids = [api.post("/v1/simulations", HUGE, headers=c).ok["id"] for c in [ANN] * 7 + [BO]]
    for simulation_id in ids:  # past their youth
        store.runs["simulations"].change(simulation_id, lambda run: setattr(run, "seconds", 1))
    queued.warm_up(queued.GAMES["war"])
    for _ in range(60):
        queued.play_chunk(store)
    seconds = [
        store.runs["simulations"].load(simulation_id).run.seconds - 1 for simulation_id in ids
    ]
    assert seconds[-1] > sum(seconds) / 4  # by simulation, it would be an eighth


@pytest.mark.slow
@pytest.mark.parametrize("client", [{}, BO])
def test_a_small_simulation_does_not_wait_for_31_new_ones(deployed, client):
    api, _ = deployed("simulations")
    searching = {"game": "twelve_days", "players": ["search"] * 4, "games": 500}
    others = [
        api.post("/v1/simulations", body).ok["id"] for body in [HUGE, searching] * 15 + [HUGE]
    ]
    small = api.post("/v1/simulations", SMALL, headers=client).ok["id"]
    assert api.get(f"/v1/simulations/{small}?wait=25").ok["status"] == "finished"
    statuses = [api.get(f"/v1/simulations/{other}").ok["status"] for other in others]
    assert statuses.count("queued") > 20
