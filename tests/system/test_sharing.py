"""No game and no client keeps the workers, or Redis's memory, from the rest."""

from contextlib import ExitStack

import pytest
from redis import Redis
from service.store.backlog import Backlog

from service import keys
from service.clock import now
from service.settings import Settings
from service.storage import Store
from service.store.jobs import Jobs
from tests.client import Api, Game
from tests.helpers import contents
from tests.servers import RedisServer, Web, until, worker
from workers import chunks as queued
from workers.sweeps import queue_background_play
from workers.turns import play_turns

ENDLESS = {"game": "war", "seed": 1, "deal": 2, "options": {"pickup": "seat_order"}}
SMALL = {"game": "war", "players": 2, "games": 1_000}
HUGE = SMALL | {"games": 10**9}
ANN, BO = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))


def endless(api, first="random", client=()):
    body = ENDLESS | {"players": [first, "random", "random", "random"]}
    return Game(api, api.post("/v1/games", body, headers=client).ok)


def run_job(store):
    """The games of the job at the front of the queue, once it is done."""
    queue = store.jobs.queues["bots"]
    games = queue.fetch_job(queue.pop_job_id()).args
    for game_id in games:
        play_turns(store, game_id)
    return list(games)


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


def test_a_game_whose_human_is_out_goes_behind_one_whose_human_waits(api, store):
    out = endless(api, "human")
    while out.view()["seq"] < 1_000:
        if 0 in out.view()["to_move"]:
            out.post("/moves", {"type": "flip"}, 0)
        run_job(store)
    waiting = api.create("war", ["human", "random"])
    play_turns(store, out.id)  # the job that was under way
    assert run_job(store) == [waiting.id]


@pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)
def test_jobs_that_keep_being_overtaken_go_first_one_at_a_time(store):
    jobs, queue = store.jobs, store.jobs.queues["bots"]

    def after_a_sweep(*urgent):
        for game_id in urgent:
            jobs.play_turns(game_id, urgent=True)
        jobs.hasten_the_oldest()
        return "".join(job.args[0] for job in queue.jobs)

    for game_id in "abc":
        jobs.play_turns(game_id, urgent=False)
    assert after_a_sweep() == "abc"
    queue.pop_job_id()
    assert after_a_sweep("X") == "Xbc"  # the oldest has gone, so none is starved
    assert after_a_sweep("Y") == "bYXc"
    queue.pop_job_id()
    assert [after_a_sweep(), after_a_sweep()] == ["YXc", "cYX"]
    taken = queue.pop_job_id()
    jobs._move_to_front(taken)
    assert [after_a_sweep(), after_a_sweep()] == ["YX", "XY"]


def test_so_they_do_while_the_queues_redis_is_lost(redis_url, tmp_path, monkeypatch):
    monkeypatch.setattr("service.store.backlog.monotonic", lambda: seconds)
    with RedisServer(tmp_path) as lost:
        jobs, seconds = Store(Settings(redis_url, lost.url)).jobs, 0
    jobs.backlog, done = Backlog(), ""
    for game_id in "abc":
        jobs.play_turns(game_id, urgent=False)
    for game_id in "STUVWXYZ":  # humans' jobs come as fast as they are done
        jobs.play_turns(game_id, urgent=True)
        done += jobs.backlog.take().args[0]
        seconds += 0.125
    assert done == "STUVaWXY"
    assert jobs.games_queued() == set("Zbc") and not jobs.is_empty("bots")
    assert [jobs.backlog.take().args[0] for _ in range(3)] == ["b", "Z", "c"]
    assert jobs.is_empty("bots")


@pytest.mark.slow
def test_background_play_goes_on_while_humans_keep_the_worker_busy(deployed):
    api, redis = deployed("bots")
    jobs, busy = Jobs(redis, is_apart=False), api.create(players=["human"] * 3)

    def keep_busy():
        for _ in range(6 - jobs.depths()["bots"]):
            jobs.play_turns(*[busy.id] * 80, urgent=True)

    keep_busy()
    game = api.create("war", ["random"] * 2, seed=1, options={"max_rounds": 1})
    until(lambda: keep_busy() or game.view()["status"] == "finished")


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
    run_job(store)
    assert store.jobs.games_queued() == (set() if is_delayed else {game.id})
    assert not any(b"192.0.2" in value for value in contents(store).values())
    api.call("DELETE", game.path, token=game.owner)
    assert not store.redis.keys("*:shares") + store.redis.keys("*:background")


def test_a_game_that_an_older_release_deleted_is_swept_only_once(api, store, monkeypatch):
    game = endless(api)
    store.redis.delete(keys.game(game.id, "events"), store.jobs.queues["bots"].key)
    monkeypatch.setattr("workers.sweeps.now", lambda: now() + 2_000)
    queue_background_play(store)
    with pytest.raises(Exception, match="no game with this id"):
        run_job(store)
    assert not store.redis.keys("*:background")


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
