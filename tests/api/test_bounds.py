"""What keeps strangers from using the service up, and what shows the operator how it fares."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from cardfold.engine.errors import Unusable
from service.clock import now
from service.settings import Settings, from_environment
from service.store.listing import all_ids
from tests.helpers import contents
from workers.sweeps import DAY_MS, delete_expired

WAR = {"game": "war", "players": 2, "seed": 42}
CREATING = {"/v1/games": WAR, "/v1/replays": WAR, "/v1/simulations": WAR | {"games": 1}}


@pytest.mark.parametrize("route", CREATING)
def test_an_api_key(api_with, route):
    api = api_with(api_key="sesame")
    for headers in ({}, {"X-API-Key": "sésame"}):
        api.post(route, CREATING[route], headers=headers).refused(401, "unauthorized")
    assert api.post(route, CREATING[route], headers={"X-API-Key": "sesame"}).ok


def test_the_rate_limit_is_shared_by_processes_and_spares_moves_and_repeats(api_with):
    one, other = api_with(rate_limit=2), api_with(rate_limit=2)
    game, key = one.create(), "k" * 16
    assert other.post("/v1/games", WAR, key=key).ok
    for route, body in CREATING.items():
        reply = one.post(route, body, headers={"X-Forwarded-For": "192.0.2.1"})
        assert reply.refused(429, "rate_limited")
        assert 0 < int(reply.headers["Retry-After"]) <= 60
    assert other.post("/v1/games", WAR, key=key).ok
    assert game.play(moves=3).view()["turn"] == 2


def test_by_default_only_strangers_are_limited(api_with, monkeypatch):
    monkeypatch.setattr("service.api.guards.DEFAULT_RATE", 1)
    api = api_with(trusted_proxies=1)
    clients = ["127.0.0.1", "::1", "::1", "192.0.2.1", "192.0.2.2", "127.0.0.1, 192.0.2.1"]
    clients += ["2001:db8::1", "2001:db8::2"]
    replies = [api.post("/v1/games", WAR, headers={"X-Forwarded-For": c}) for c in clients]
    assert [reply.status for reply in replies] == [201, 201, 201, 201, 201, 429, 201, 429]


def test_a_cap_on_unfinished_simulations(api_with):
    api, body = api_with(max_simulations=1, max_games=5), WAR | {"games": 5}
    api.post("/v1/simulations", body | {"games": 6}).refused(422, "invalid_request")
    first = api.post("/v1/simulations", body).ok
    api.post("/v1/simulations", body).refused(429, "rate_limited")
    api.post(f"/v1/simulations/{first['id']}/cancel", token=first["owner_token"])
    assert api.post("/v1/simulations", body).status == 202


def test_a_cap_on_long_replays(api_with):
    api = api_with(max_long_replays=1)
    long = WAR | {"seed": "a", "deal": 31, "options": {"pickup": "seat_order", "max_rounds": 1_500}}
    assert api.post("/v1/replays", long).ok["seq"] > 4_000
    assert api.target.extensions["cardfold"].long_replays.acquire(blocking=False)
    api.post("/v1/replays", long).refused(429, "rate_limited")
    assert api.post("/v1/replays", WAR).ok


def test_only_the_owner_deletes(api, store):
    game = api.create(move_seconds=9)
    simulation = api.post("/v1/simulations", WAR | {"games": 1}).ok
    owned = {
        game.path: game.owner,
        f"/v1/simulations/{simulation['id']}": simulation["owner_token"],
    }
    api.call("DELETE", game.path, token=game.tokens[0]).refused(403, "forbidden")
    for path, owner in owned.items():
        api.call("DELETE", path).refused(401, "unauthorized")
        assert api.call("DELETE", path, token=owner).status == 204
        api.get(path).refused(404, "not_found")
    assert contents(store) == {}


def test_retention(api, store, monkeypatch):
    finished, abandoned = api.create("war", 2, options={"max_rounds": 1}).play(), api.create()
    monkeypatch.setattr("workers.sweeps.now", lambda: now() + 2 * DAY_MS)
    for settings, left in [
        (Settings(), {finished.id, abandoned.id}),
        (Settings(keep_finished_days=1, keep_abandoned_days=3), {abandoned.id}),
        (Settings(keep_abandoned_days=1.5), set()),
    ]:
        delete_expired(store, settings)
        assert set(all_ids(store.shards, "game")) == left


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_near_the_memory_limit_only_running_games_go_on(api, store):
    game, simulation = api.create(), api.post("/v1/simulations", WAR | {"games": 1}).ok
    store.redis.set("ballast", b"x" * 30_000_000)
    try:
        store.redis.config_set("maxmemory", int(store.redis.info()["used_memory"] * 1.05))
        assert api.get("/health").ok["status"] == "storage_full"
        api.post("/v1/games", WAR).refused(503, "storage_full")
        assert game.play(moves=3).view()["turn"] == 2
        store.redis.config_set("maxmemory", 1_000_000)
        game.post("/moves", game.legal(0), 0).refused(503, "storage_full")
        assert game.view()["to_move"] == [0, 1, 2]
        assert api.call("DELETE", game.path, token=game.owner).status == 204
        path = f"/v1/simulations/{simulation['id']}"
        assert api.call("DELETE", path, token=simulation["owner_token"]).status == 204
    finally:
        store.redis.config_set("maxmemory", 0)


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_a_finished_game_takes_under_40_kb(api, store):
    api.create(players=4).play()
    assert sum(store.redis.memory_usage(name, samples=0) for name in contents(store)) < 40_000


def test_pages_of_other_origins(api_with):
    api, friend = api_with(cors_origins=("https://friend.example",)), "https://friend.example"
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    allowed = api.call("OPTIONS", "/v1/games", headers=asking | {"Origin": friend}).headers
    assert allowed["Access-Control-Allow-Origin"] == friend
    assert allowed["Access-Control-Allow-Headers"] == "authorization"
    for origin in (friend, "http://localhost"):
        assert api.post("/v1/games", WAR, headers={"Origin": origin}).ok
    for origin in ("https://friend.example.evil.test", "null", "http://localhost:81"):
        reply = api.post("/v1/games", WAR, headers={"Origin": origin})
        assert reply.refused(403, "forbidden")
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_metrics_add_up_across_processes(api_with):
    one, other = api_with(), api_with()
    one.create().play(moves=2)
    other.create(players=["random"] * 3)
    one.get("/metrics")
    families = text_string_to_metric_families(other.get("/metrics").content.decode())
    seen = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert seen["cardfold_requests_total", "POST", "/v1/games", "201"] == 2
    assert seen["cardfold_moves_total",] == 2
    assert seen["cardfold_queue_depth", "background"] == 1
    assert seen["cardfold_oldest_due_turn_seconds",] > 0


def test_settings_are_read_or_refused_by_name():
    given = {
        "CARDFOLD_CORS_ORIGINS": "https://A.test/, http://b.test",
        "CARDFOLD_RATE_LIMIT": " 5 ",
    }
    settings = from_environment(given)
    assert (settings.cors_origins, settings.rate_limit) == (("https://a.test", "http://b.test"), 5)
    with pytest.raises(Unusable, match="CARDFOLD_RATE_LIMIT: Must be a whole number"):
        from_environment({"CARDFOLD_RATE_LIMIT": "lots"})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("APIKEY", "Did you mean CARDFOLD_API_KEY?"),
        ("GAME", "Did you mean CARDFOLD_GAMES?"),
        ("CACHEDIR", "Did you mean CARDFOLD_CACHE_DIR?"),
        ("REDIS_URL", "Did you mean REDIS_URL?"),
        ("PORT", "Did you mean PORT?"),
        ("XYZ", "Known: CARDFOLD_ABSENT_SECONDS, "),
    ],
)
def test_a_misspelt_setting_is_told_as_it_must_be_typed(caplog, typed, meant):
    assert from_environment({f"CARDFOLD_{typed}": "1", "CARDFOLD_GAMES": "a.py"}) == Settings()
    (warning,) = caplog.messages
    assert warning.startswith(f"CARDFOLD_{typed} is no setting. {meant}")


@pytest.mark.parametrize(
    "name", ["keep_finished_days", "keep_abandoned_days", "pack_after_seconds"]
)
def test_each_time_until_a_sweep_may_be_never(name):
    def read(value):
        return getattr(from_environment({f"CARDFOLD_{name.upper()}": value}), name)

    assert [read("Never"), read("0.5"), read("1e3")] == [None, 0.5, 1000]
    for wrong in ("-1", "nan", "inf", "1 day", *["0"] * name.startswith("keep")):
        with pytest.raises(Unusable, match="or `never`"):
            read(wrong)


@pytest.mark.parametrize("redis_url", ["real_redis"], indirect=True)
def test_a_full_redis_still_cancels_and_replays_within_the_rate_limit(api_with, store):
    api = api_with(rate_limit=3)
    simulation = api.post("/v1/simulations", WAR | {"games": 9}).ok
    store.redis.config_set("maxmemory", 1)
    try:
        path = f"/v1/simulations/{simulation['id']}/cancel"
        assert api.post(path, token=simulation["owner_token"]).ok["status"] == "cancelled"
        assert [api.post("/v1/replays", WAR).status for _ in range(3)] == [200, 200, 429]
        store.redis.delete(*store.redis.keys("*:rate:*"))
        assert api.post("/v1/replays", WAR).ok
        assert 0 < store.redis.ttl(*store.redis.keys("*:rate:*")) <= 60
    finally:
        store.redis.config_set("maxmemory", 0)
