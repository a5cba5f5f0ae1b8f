"""`cardfold.Client`, against real processes."""

import multiprocessing
import pickle
import socket
import ssl
import subprocess
import sys
import time
from base64 import b64encode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, islice
from random import Random
from threading import Barrier
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
import trustme

import cardfold
from cardfold import Client, IllegalMove, InvalidInput, Problem, analyse
from cardfold.client import many
from tests.analysis.records import ending_soon
from tests.helpers import ROOT
from tests.library.flaky import CUT, LOSE, STALL, Flaky
from tests.servers import Web, free_port, until

CHRISTMAS = "twelve_days_of_christmas"
SHORT = {"options": {"hand_size": 3, "draw_after_trick": False}, "seed": "short"}


def first(view, rng):
    return view["legal_moves"][0]


def refusal(call, *arguments, **more):
    with pytest.raises(Problem) as raised:
        call(*arguments, **more)
    return raised.value


@pytest.fixture
def server(service):
    return Client(service.url)


def test_importing_the_library_loads_nothing_until_it_is_used():
    code = (
        "import sys, cardfold; early = {*sys.modules}; cardfold.Client; "
        "print(early & {'msgspec', 'httpx'}, {*sys.modules} & {'flask', 'redis', 'numba'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"set() set()\n"
    assert all(getattr(cardfold, name) and name in dir(cardfold) for name in cardfold.__all__)
    assert not hasattr(cardfold, "Cleint")


def test_a_game_from_its_creation_to_its_deletion(server):
    game = server.create("12 Days", players=["human", "greedy", "greedy"], seed=np.int64(42))
    result = game.seat(0).play(lambda view, rng: first(view, rng) | {"seat": np.uint8(0)})
    record, events = game.record(), game.events()
    assert result == record["result"] == server.replay(record)["result"]
    assert list(game.stream()) == events
    assert list(game.stream(after=len(events) - 1)) == events[-1:]
    assert list(game.stream(after=len(events))) == []
    assert game.replay(at=2, seat=1)["state"] == server.replay(record, at=2, seat=1)["state"]
    assert server.create(**record).view()["result"] == result
    again = game.seat(0).rematch()
    assert again.view()["seat"] == 0 and game.view()["next_game"] == again.game.id
    again.game.delete()
    assert refusal(again.view).code == "not_found"


def test_none_is_no_wait(server):
    game = server.create("war", players=2)
    assert game.view(wait=None) == game.view() == server.views([game], wait=None)[0]["view"]


@pytest.mark.parametrize("typed", ["", " ", ".", ".."])
def test_an_empty_id_leads_to_no_other_route(server, typed):
    for find in (server.game, server.simulation, server.analysis):
        with pytest.raises(InvalidInput, match="is the id of none"):
            find(typed)


def test_seats(server):
    game = server.create("twelve_days", players=["open"] * 3, listed=True)
    assert game.id in [view["id"] for view in server.lobby()]
    visitor = server.game(game.id).join("Zoë")
    stream = visitor.stream()
    assert next(stream)["type"] == "game_created"
    visitor.leave()
    assert [event["type"] for event in stream] == ["seat_taken", "seat_left"]
    seat = game.join()
    assert refusal(seat.move, {"type": "give", "card": 1}).code == "not_started"
    assert refusal(server.game(game.id).start).code == "unauthorized"
    assert game.start("greedy")["status"] == "playing"
    assert refusal(game.autoplay, 0, "greedy").extra["wait_seconds"] > 0
    assert server.game(game.id).seat(0, seat.token).autoplay("greedy")["autoplay"][0] == "greedy"
    assert [event["type"] for event in seat.stream()][-1] == "game_finished"


def test_refusals_are_those_of_the_library(server):
    invalid = refusal(server.create, "twelve_days", players=2)
    assert (type(invalid), invalid.code) == (InvalidInput, "invalid_request")
    assert str(invalid) == "players: 12 Days takes 3 to 6 players, not 2."
    assert pickle.loads(pickle.dumps(invalid)).extra["errors"].keys() == {"players"}
    game = server.create("twelve_days", players=["human", "human", "greedy"])
    assert type(refusal(game.seat(0).move, {"type": "bid", "card": 1})) is IllegalMove
    assert "It is time" in str(refusal(game.seat(0).play, lambda *_: {"type": "bid", "card": 1}))
    assert type(refusal(game.seat(0).play, lambda *_: None)) is InvalidInput
    assert "object at" in str(refusal(game.seat(0).move, {"card": object()}))
    assert "only for [0, 1]" in str(refusal(game.seat, 2))
    assert refusal(server.game("../rules").view).code == "not_found"
    assert refusal(game.seat(0, "wrong").view).code == "unauthorized"


def test_a_move_that_comes_too_late_lands_in_no_later_turn(server):
    game = server.create(CHRISTMAS, players=["human", "greedy", "greedy"], seed=1)
    seat, turns = game.seat(0), []

    def overtaken_once(view, rng):
        turns.append(view["turn"])
        if len(turns) == 2:
            seat.move(first(view, rng))
            seat.view(wait=25)
        return view.pop("legal_moves")[-1]

    assert seat.play(overtaken_once) == game.record()["result"]
    assert len(turns) == len(set(turns)) == [m["seat"] for m in game.record()["moves"]].count(0)


def test_long_replays_and_logs_come_whole(server):
    war = {"game": "war", "players": ["random"] * 2, "seed": 42}
    replayed = server.replay(war)
    assert [event["seq"] for event in replayed["events"]] == [*range(1, replayed["seq"] + 1)]
    game = server.create(**war)
    assert game.view(wait=60)["result"] == replayed["result"]
    assert len(game.events()) == replayed["seq"] > 1000


def test_simulations(server):
    run = server.simulate("war", players=2, games=np.int32(50), seed="s")
    assert sum(run.summary["outcomes"].values()) == 50
    assert server.simulation(run.id).progress()["status"] == "finished"
    endless = server.simulate("war", players=2, games=10**9)
    assert endless.cancel()["status"] == "cancelled"
    endless.delete()
    assert refusal(endless.progress).code == "not_found"


def test_analyses(server):
    game = server.create(**ending_soon())
    expected = analyse(game.record())["moves"]
    for named in (game, game.id, game.record()):
        queued = server.analyse(named)
        assert queued.moves == server.analysis(queued.id).progress()["moves"] == expected != []
    queued.delete()
    assert refusal(queued.progress).code == "not_found"
    assert refusal(server.analyse, server.create(CHRISTMAS, players=3)).code == "not_finished"


@pytest.mark.parametrize("batch", [200, 4])
def test_many_games_at_once(service, monkeypatch, batch):
    monkeypatch.setattr(many, "BATCH", batch)
    with Flaky(service.url) as proxy:
        server, players = Client(proxy.url), ["human", "greedy", "human"]
        games = [server.create(CHRISTMAS, players=players, deal=n, **SHORT) for n in range(5)]
        seats = [game.seat(number) for game in games for number in (0, 2)]
        results = server.play(seats, first)
        assert {seen.method for seen in proxy.seen} == {"POST"}
        assert results == [seat.record()["result"] for seat in seats]
        games[0].delete()
        gone, _, kept = server.views(seats[:3], wait=60)
        assert (gone["problem"]["code"], kept["view"]["result"]) == ("not_found", results[2])
        assert refusal(server.play, seats, first).code == "not_found"
        assert server.play([], first) == server.views([], wait=60) == []


def test_a_wait_hears_of_any_batch(service, monkeypatch):
    monkeypatch.setattr(many, "BATCH", 1)
    with Flaky(service.url) as proxy, ThreadPoolExecutor() as pool:
        server = Client(proxy.url)
        games = [server.create("war", players=["human", "open"]) for _ in range(2)]
        waiting = pool.submit(server.views, [game.seat(0) for game in games], wait=60)
        until(lambda: len(proxy.seen) >= 4)
        games[0].join()
        assert [bool(one["view"]["legal_moves"]) for one in waiting.result(20)] == [True, False]


@pytest.mark.parametrize("fault", [LOSE, CUT])
def test_all_happens_once_though_every_first_reply_is_lost(service, server, fault):
    tries = count()
    with Flaky(service.url, lambda _: None if next(tries) % 2 else fault) as proxy:
        game = Client(proxy.url).create(CHRISTMAS, players=["open", "open", "greedy"], **SHORT)
        game.join().leave()
        seat = game.join()
        game.start("greedy")
        twin = server.create(CHRISTMAS, players=["human", "greedy", "greedy"], **SHORT)
        assert seat.play(first) == twin.seat(0).play(first)
        assert game.record()["moves"] == twin.record()["moves"]
        assert [event["type"] for event in game.events()].count("seat_taken") == 3
        game.delete()
    keys = Counter(seen.headers["Idempotency-Key"] for seen in proxy.seen if seen.method == "POST")
    assert set(keys.values()) == {2}


def test_a_reply_that_never_comes_counts_as_lost(service):
    fates = iter([STALL])
    with Flaky(service.url, lambda _: next(fates, None)) as proxy:
        assert Client(proxy.url, timeout=0.3).rules("war")["id"] == "war"


def test_a_stream_that_is_cut_within_events_gives_each_once(service, server):
    game = server.create(CHRISTMAS, players=["greedy"] * 3, seed=1)
    game.view(wait=60)
    with Flaky(service.url, lambda seen: CUT if "stream" in seen.path else None) as proxy:
        assert list(Client(proxy.url).game(game.id).stream()) == game.events()
    assert len(proxy.seen) > 3


def test_it_waits_as_retry_after_says_but_no_longer_than_it_may(service):
    fates = iter([(503, {"Retry-After": "1"}), (502, {}), None, (429, {"Retry-After": "3600"})])
    with Flaky(service.url, lambda _: next(fates)) as proxy:
        server = Client(proxy.url)
        assert server.rules("war")
        assert proxy.seen[1].at - proxy.seen[0].at >= 1
        with pytest.raises(ConnectionError, match="429"):
            server.rules()
    assert len({seen.port for seen in proxy.seen}) == 1  # all on one connection


def test_no_request_waits_over_25_seconds(service, monkeypatch):
    with Flaky(service.url) as proxy:
        game = Client(proxy.url).create("war", players=2)
        assert game.seat(0).view(wait=3600)["legal_moves"]
        monkeypatch.setattr("cardfold.client.service.LONGEST_WAIT", 0.05)
        game.view(wait=1)
    asked = [float(parse_qs(urlsplit(seen.path).query)["wait"][0]) for seen in proxy.seen[1:]]
    assert (asked[0], max(asked[1:])) == (25, 0.05)


@pytest.mark.parametrize("typed", ["http://{}", "{}", " {}/v1/ ", "HTTP://{}/?x=1#/play"])
@pytest.mark.parametrize("prefix", ["", "/cards/v1x"])
def test_addresses_as_people_type_them(service, typed, prefix):
    with Flaky(service.url, prefix=prefix) as proxy:
        assert Client(typed.format(proxy.url.removeprefix("http://"))).rules("war")["id"] == "war"


def test_wrong_addresses_are_named(service):
    for typed in ("", "redis://127.0.0.1", "127.0.0.1:port", "http://"):
        assert repr(typed) in str(refusal(Client, typed))
    with pytest.raises(ConnectionError, match=r"127\.0\.0\.1.*refused"):
        Client(f"127.0.0.1:{free_port()}", retry_seconds=0).rules()
    fates = iter([(301, {"Location": "/elsewhere"}), (404, {}), (200, {})])
    with Flaky(service.url, lambda _: next(fates)) as proxy:
        for cause in ("points to /elsewhere", "404", "JSON"):
            with pytest.raises(ConnectionError, match=cause):
                Client(proxy.url).rules()


def test_a_proxy_in_the_environment_is_used(service, monkeypatch):
    with Flaky(service.url, prefix=service.url) as proxy:
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.server_port}")
        for exempt in ("", "127.0.0.1"):
            monkeypatch.setenv("no_proxy", exempt)
            assert Client(service.url).rules("war")["id"] == "war"
            assert len(proxy.seen) == 1


def play_first(seat):
    return seat.play(first)


def test_many_threads_keep_their_connections(server):
    together = Barrier(50)

    def hold(request):
        together.wait(30)
        return 204, {}

    with Flaky(server._service.root, hold) as proxy, ThreadPoolExecutor(50) as pool:
        game = Client(proxy.url).game("0" * 32, owner_token="t")
        for _ in range(3):
            list(pool.map(lambda _: game.delete(), range(50)))
    assert (len(proxy.seen), len({request.port for request in proxy.seen})) == (150, 50)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_seats_can_be_played_in_forked_processes(server):
    game = server.create(CHRISTMAS, players=3, **SHORT)
    with multiprocessing.get_context("fork").Pool(3) as pool:
        results = pool.map_async(play_first, map(game.seat, range(3)), 1).get(60)
    assert results == [game.record()["result"]] * 3


@pytest.mark.slow
def test_keys_limits_and_a_restart(tmp_path, redis_url, monkeypatch):
    settings = {"CARDFOLD_API_KEY": "clé", "CARDFOLD_RATE_LIMIT": 1}
    with Web(tmp_path, redis_url, **settings) as web, ThreadPoolExecutor() as pool:
        assert refusal(Client(web.url).create, "war", players=2).code == "unauthorized"
        monkeypatch.setenv("CARDFOLD_API_KEY", "clé\n")
        server = Client(web.url)
        game = server.create("twelve_days", players=3)
        limited = refusal(Client(web.url, retry_seconds=0).create, "war", players=2)
        assert (limited.code, 0 < limited.retry_after <= 60) == ("rate_limited", True)
        stream = game.stream()
        events = list(islice(stream, 2))
        alone = pool.submit(game.seat(0).play, first)
        calls = count()

        def choose(view, rng):
            if next(calls) == 9:
                web.kill()
                web.start()
            return rng.choice(view["legal_moves"])

        results = server.play([game.seat(1), game.seat(2)], choose, Random(1))
        assert results == [alone.result(60)] * 2
        assert [e["seq"] for e in [*events, *stream]] == [e["seq"] for e in game.events()]
        assert next(calls) == 2 * 24


@pytest.mark.parametrize(
    "bot",
    [
        "{folder}/bot.py",
        pytest.param("exec:{python} -u {folder}/program.py", marks=pytest.mark.slow),
        pytest.param("greedy", marks=pytest.mark.slow),
    ],
)
def test_the_example_takes_any_bot_that_the_command_takes(service, tmp_path, bot):
    (tmp_path / "client.py").write_text("import numpy\npick = lambda hand: numpy.max(hand)")
    (tmp_path / "bot.py").write_text(
        "from client import pick\n"
        "def choose(view, rng):\n"
        "    print('thinking')\n"
        "    return {'type': view['state']['phase'], 'card': pick(view['state']['hand'])}"
    )
    (tmp_path / "program.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin: print(json.dumps(json.loads(line)['view']['legal_moves'][0]))"
    )
    named = bot.format(folder=tmp_path, python=sys.executable)
    command = [sys.executable, "examples/client.py", f"{service.url}/v1", named]
    assert subprocess.check_output(command, cwd=ROOT, timeout=60).startswith(b"Scores: [")


def basic(login):
    return f"Basic {b64encode(login.encode()).decode()}"


def test_a_proxys_password_is_percent_decoded(service, monkeypatch):
    with Flaky(service.url, prefix=service.url) as proxy:
        monkeypatch.setenv("http_proxy", f"http://me:p%40ss%2F@127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        Client(service.url).rules()
    assert proxy.seen[0].headers["Proxy-Authorization"] == basic("me:p@ss/")


def test_a_whole_game_through_a_gate_that_wants_the_addresss_login(service):
    def gate(seen):
        return None if seen.headers.get("Authorization") == basic("me:p@ss") else (401, {})

    with Flaky(service.url, gate) as proxy:
        server = Client(proxy.url.replace("://", "://me:p%40ss@"))
        game = server.create(CHRISTMAS, players=["human", "random", "random"], **SHORT)
        assert game.seat(0).play(first) == game.view()["result"]
        game.delete()
        with pytest.raises(ConnectionError, match="401") as refused:
            Client(proxy.url.replace("://", "://me:hush@")).rules()
    assert "ss@" not in repr(server) + repr(game) and "hush" not in str(refused.value)


def test_a_key_goes_only_where_it_is_needed(service):
    with Flaky(service.url) as proxy:
        server = Client(proxy.url, api_key="api", operator_key="operator")
        game = server.create("war", players=2)
        game.seat(0).move(game.seat(0).view()["legal_moves"][0])
        list(server.lobby()), server.rules(), server.views([game]), game.delete()
        refusal(next, server.feed())
    sent = {(s.method, urlsplit(s.path).path): s.headers.get("X-API-Key") for s in proxy.seen}
    keyed = {route: key for route, key in sent.items() if key}
    assert keyed == {("POST", "/v1/games"): "api", ("GET", "/v1/feed"): "operator"}


@pytest.mark.parametrize(
    ("typed", "root"),
    [
        ("cards.example/sub/v1", "https://cards.example/sub"),
        ("cards.example:443", "https://cards.example"),
        ("me:pw@192.0.2.1", "https://192.0.2.1"),
        ("cards.example:8000", "http://cards.example:8000"),
        ("http://cards.example", "http://cards.example"),
        ("localhost", "http://localhost"),
        ("[::1]/a%20b", "http://[::1]/a%20b"),
    ],
)
def test_a_bare_remote_host_means_https(typed, root):
    assert repr(Client(typed)) == f"<Client of {root}>"


@pytest.fixture
def pauses(monkeypatch):
    """Those between a request's tries."""
    seen, sleep = [], time.sleep
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda s: (seen.append(s), sleep(s)))
    monkeypatch.setattr("cardfold.client.service.time", clock)
    return seen


def test_an_address_where_nothing_answers_gets_one_short_try(pauses, monkeypatch):
    monkeypatch.setattr("cardfold.client.service.FIRST_CONTACT", 0.2)
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full, ExitStack() as stack:
        for _ in range(3):  # with its backlog full, it drops all others without a word
            filler = stack.enter_context(socket.socket())
            filler.setblocking(False)
            filler.connect_ex(full.getsockname())
        with pytest.raises(ConnectionError, match="timed out"):
            Client(f"127.0.0.1:{full.getsockname()[1]}", timeout=10**6).rules()
    assert pauses == []


def test_a_certificate_that_is_not_trusted_is_not_tried_again(
    service, pauses, tmp_path, monkeypatch
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with Flaky(service.url, tls=tls) as proxy:
        with pytest.raises(ConnectionError, match="CERTIFICATE_VERIFY_FAILED"):
            Client(proxy.url).rules()
        assert pauses == []
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert Client(proxy.url).rules("war")["id"] == "war"


def test_nor_is_a_tunnel_that_the_proxy_refuses(service, pauses, monkeypatch):
    with Flaky(service.url) as proxy:  # which knows no CONNECT
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(ConnectionError, match="501"):
            Client(f"https://127.0.0.1:{free_port()}").rules()
    assert pauses == []
