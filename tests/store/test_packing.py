"""A packed game is the same game."""

import hashlib
import json
from pathlib import Path
from random import Random

import pytest

from cardfold.engine.draft import Draft
from cardfold.engine.values import encode
from cardfold.games import GAMES
from service import keys
from service.clock import now
from service.games import commands
from service.games.migrations import migrate
from service.settings import Settings, from_environment
from service.storage import Store
from service.store import packed
from service.store.streams import APPEND, StreamMoved
from tests.client import GAMES as BUILT_IN
from tests.helpers import cardfold, contents, move_once, run_bots
from tests.servers import RedisServer
from tests.store.finished import KEY, copy_as_first_release, expire_all, finish, follow, pack_all
from tests.store.helpers import ENTRIES, rewrite
from workers import sweeps
from workers.turns import play_turns

FIXTURE = Path(__file__).with_name("packed")
EXPORT = Path(__file__).parents[1] / "release/da72aaa/export.ndjson"
ROUTES = ("", "/events", "/events?after=3&limit=2", "/stream", "/stream?after=4", "/record")
ROUTES += ("/replay?at=3&seat=1", "/replay", "?wait=5")
on_both = pytest.mark.parametrize("redis_url", ["fake_redis", "real_redis"], indirect=True)


def is_packed(store, game_id):
    return store.redis.type(keys.game(game_id, "events")) == b"string"


def replies(api, game):
    asked = [(game.path + route, token) for route in ROUTES for token in (None, game.tokens[0])]
    return [(reply.status, reply.content) for reply in (api.get(p, token=t) for p, t in asked)]


def long_war(api, store):
    options = {"max_rounds": 350, "pickup": "seat_order"}
    game = api.create("war", ["random"] * 2, seed="a", deal=31, options=options)
    run_bots(store, game)
    assert game.view()["seq"] > packed.BLOCK
    return game


@pytest.mark.parametrize(("name", "players"), [*BUILT_IN[1:], ("goofspiel", 2), ("war", None)])
def test_every_route_and_command_gives_the_same_bytes(
    api, api_with, store, redis_url, examples, name, players
):
    game = api.create(name, players).play() if players else long_war(api, store)
    where = {"env": {"REDIS_URL": redis_url}}

    def everything(api):
        printed = [cardfold(command, **where).output for command in ("export", "verify")]
        return replies(api, game), game.events(), printed

    before, stream = everything(api), store.redis.xrange(keys.game(game.id, "events"))
    assert {status for status, _ in before[0]} == {200}
    pack_all(store)
    assert is_packed(store, game.id)
    assert everything(api) == everything(api_with()) == before
    assert store.log.entries.read(game.id, 0, 10**6) == [entry[b"event"] for _, entry in stream]


@on_both
def test_only_a_long_game_keeps_a_snapshot(api, api_with, store):
    short, long = finish(api), long_war(api, store)
    pack_all(store)
    for _ in ("as packed", "once read"):
        assert store.redis.keys("*:snapshot") == [keys.game(long.id, "snapshot").encode()]
        store.redis.delete(keys.game(long.id, "snapshot"))
        assert all(api_with().get(game.path).ok["result"] for game in (short, long))


def test_an_open_stream_goes_on_through_the_packing(api, store):
    game = long_war(api, store)
    whole = game.get("/stream").content
    frames = api.target.test_client().get(f"{game.path}/stream").response
    begun = next(frames) + next(frames)
    pack_all(store)
    assert len(begun) < len(whole) and begun + b"".join(frames) == whole


def test_a_read_goes_on_through_the_packing(api, store):
    game = long_war(api, store)
    whole = store.log.entries.read(game.id, 0, 10**6)
    events = store.log.entries.between(game.id, 0, len(whole))
    first = next(events)
    pack_all(store)
    assert [first, *events] == whole


def test_it_needs_no_rules(api, store, examples):
    game = api.create("goofspiel", 2).play()
    before, rules = game.events(), GAMES.pop("goofspiel")
    pack_all(Store(Settings(store.url)))
    GAMES["goofspiel"] = rules
    assert is_packed(store, game.id) and game.events() == before


@pytest.mark.parametrize(
    "event",
    [
        b'{"a":"100% %d %% %(x)s","at":5,"b":{"at":-7,"c":[007,0,-1,1.50,1e9]},"at":3}',
        b'{"n":[999999999999999999,9999999999999999999999],"at":999999999999999999}',
        '{"name":"é ♥ :12, \\"at\\":1} \\n"}'.encode(),
    ],
)
def test_any_event_comes_back_byte_for_byte(event):
    events = [b'{"at":1798168198096}', event, event]
    assert list(packed.decode(packed.Packed.of(events, 1, b"a").encode()).events()) == events


def test_the_sweep_packs_what_is_old_enough_and_finished(api, store):
    game, unfinished = finish(api), api.create()
    old = copy_as_first_release(store, game, at=now() - 3_601_000)
    migrate(store.scripts)
    for seconds, wanted in (("never", []), (" ", [old]), ("0", [old, game.id])):
        sweeps.pack_finished(store, from_environment({"CARDFOLD_PACK_AFTER_SECONDS": seconds}))
        assert [i for i in (old, game.id, unfinished.id) if is_packed(store, i)] == wanted


@on_both
def test_retries_and_rematches_work_on_a_packed_game(api, store):
    body, key = {"game": "war", "players": 2, "seed": 1, "options": {"max_rounds": 1}}, "k" * 16
    created = api.post("/v1/games", body, key=key).ok
    path, tokens = f"/v1/games/{created['id']}", created["tokens"]
    last = [api.post(f"{path}/moves", {"type": "flip"}, token=t, key=key).ok for t in tokens][-1]
    pack_all(store)
    assert is_packed(store, created["id"])
    assert api.post(f"{path}/moves", {"type": "flip"}, token=tokens[1], key=key).ok == last
    api.post(f"{path}/moves", {"type": "flip"}, token=tokens[1]).refused(409, "game_over")
    assert api.post("/v1/games", body, key=key).ok["tokens"] == tokens
    (rematch,) = {api.post(f"{path}/rematch", token=token).ok["id"] for token in tokens}
    assert api.get(path).ok["next_game"] == rematch


@on_both
def test_late_appends_and_jobs_leave_a_packed_game_alone(api, store, monkeypatch):
    game = api.create("war", 2, seed=1, options={"max_rounds": 1}).play(moves=1)
    stale, run = store.log.load(game.id), store.scripts.run

    def sent_again_after_the_packing(script, *call):
        if script == APPEND:
            run(script, *call)
            pack_all(store)
        return run(script, *call)

    with monkeypatch.context() as patch:
        patch.setattr(store.scripts, "run", sent_again_after_the_packing)
        assert commands.act(store.log, stale, move_once).table.finished
    before, draft = contents(store), Draft(stale.table, now())
    move_once(draft)
    with pytest.raises(StreamMoved):
        store.log.append(game.id, stale.append_id, draft.events, draft.table)
    play_turns(store, game.id)
    assert is_packed(store, game.id) and contents(store) == before


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_game_that_is_deleted_while_it_is_packed_is_not_brought_back(
    api, store, redis_url, monkeypatch, comes_back
):
    game, where, of = finish(api), {"env": {"REDIS_URL": redis_url}}, packed.Packed.of
    export = cardfold("export", **where).stdout

    def interrupted(*arguments):
        api.call("DELETE", game.path, token=game.owner)
        cardfold("import", input=export * comes_back, **where)
        return of(*arguments)

    monkeypatch.setattr(packed.Packed, "of", interrupted)
    pack_all(store)
    assert (is_packed(store, game.id), game.get().status) == (False, 200 if comes_back else 404)


def test_an_import_over_a_packed_game_changes_nothing(api, store, redis_url):
    game, where = finish(api), {"env": {"REDIS_URL": redis_url}}
    export = cardfold("export", **where).stdout
    pack_all(store)
    before = contents(store)
    assert "0 games imported, 1 already here" in cardfold("import", input=export, **where).output
    other = cardfold("import", input=export.replace('"deal":0', '"deal":1'), **where)
    assert f"{game.id} is here with other events" in other.output
    assert contents(store) == before


@pytest.mark.parametrize("fault", ["a bit", "cut short", "garbage", "empty"])
def test_a_damaged_packed_game_harms_only_itself(api_with, store, redis_url, fault):
    api = api_with(operator_key=KEY)
    game, sound = finish(api), finish(api)
    pack_all(store)
    value = store.redis.get(key := keys.game(game.id, "events"))
    faulty = {"a bit": value[:-9] + bytes([value[-9] ^ 1]) + value[-8:], "cut short": value[:60]}
    store.redis.set(key, (faulty | {"garbage": b"packed", "empty": b""})[fault])
    for route in ROUTES:
        assert game.id in game.get(route).refused(500, "damaged")["detail"]
    exported = cardfold("export", env={"REDIS_URL": redis_url})
    assert (exported.exit_code, json.loads(exported.stdout)["id"]) == (1, sound.id)
    assert follow(api)[0] == [game.id, sound.id]
    if fault in faulty:
        api.call("DELETE", game.path, token=sound.owner).refused(401, "unauthorized")
        assert api.call("DELETE", game.path, token=game.owner).status == 204
    expire_all(store)
    assert store.redis.keys("*:game:*") == follow(api)[0] == []


def test_a_damaged_stream_is_left_as_it_is_and_holds_up_no_other(api, store):
    gap, cut, sound = (finish(api) for _ in range(3))
    store.redis.xdel(keys.game(gap.id, "events"), "0-2")
    store.redis.xdel(keys.game(cut.id, "events"), f"0-{cut.view()['seq']}")
    pack_all(store)
    assert [is_packed(store, game.id) for game in (gap, cut, sound)] == [False, False, True]
    assert store.indexes.until("unpacked", "+inf") == []


@pytest.mark.parametrize("fault", ["cut short", "no type", "a field short"])
def test_a_stream_with_an_unreadable_event_keeps_the_snapshot_that_shows_it(api_with, store, fault):
    view = (game := finish(api_with())).view()
    rewrite(store, game, 3, ENTRIES[fault])
    pack_all(store)
    assert not is_packed(store, game.id)
    assert api_with().get(game.path).ok == view


def test_a_newer_packed_format_is_neither_read_nor_deleted(api, store, monkeypatch):
    game = finish(api)
    with monkeypatch.context() as patch:
        patch.setattr(packed, "VERSION", 2)
        pack_all(store)
    expire_all(store)
    assert "packed format 2" in game.get().refused(503, "storage_unavailable")["detail"]


def test_a_full_redis_packs_and_feeds(tmp_path, api_with):
    with RedisServer(tmp_path) as server:
        api = api_with(redis_url=server.url, operator_key=KEY)
        store, game = api.target.extensions["cardfold"].store, finish(api)
        ids = [game.id, copy_as_first_release(store, game, at=1)]
        store.redis.config_set("maxmemory", 1)
        migrate(store.scripts)
        pack_all(store)
        assert all(is_packed(store, game_id) for game_id in ids)
        assert follow(api)[0] == ids and game.view()["result"]


def test_what_format_1_packed_opens_for_good(store, redis_url):
    """The fixture is the first release's finished games, as the workers first packed them."""
    ids = sorted(file.stem for file in FIXTURE.glob("*.1"))
    for game_id in ids:
        store.redis.set(keys.game(game_id, "events"), (FIXTURE / f"{game_id}.1").read_bytes())
    then = {
        game["id"]: game["events"] for game in map(json.loads, EXPORT.read_bytes().splitlines())
    }
    exported = cardfold("export", env={"REDIS_URL": redis_url}).stdout_bytes.splitlines()
    assert [json.loads(line)["events"] for line in exported] == [then[i] for i in ids] != []
    assert hashlib.sha256(packed.DICTIONARY).hexdigest().startswith("d2806527334b4e8e")


@pytest.mark.parametrize("seed", range(20))
def test_any_events_come_back_from_any_position(seed, monkeypatch):
    rng = Random(seed)
    monkeypatch.setattr(packed, "BLOCK", rng.choice([1, 7, 1_000]))
    leaves = [None, True, -1, 0, 10**17, 10**18, 2**63, 0.5, "%d", '"at":1,', "[1,2]", "\0\né"]

    def value(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice([*leaves, rng.randrange(10 ** rng.randint(1, 19))])
        items = [value(depth - 1) for _ in range(rng.randrange(4))]
        return rng.choice([items, dict(zip(["at", "%", "1"], items, strict=False))])

    events = [encode({"at": value(0), "x": value(3)}) for _ in range(rng.randint(1, 40))]
    back, after = packed.decode(packed.Packed.of(events, 2, b"a").encode()), rng.randrange(41)
    assert list(back.events(after)) == events[after:]
