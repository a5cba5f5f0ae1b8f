"""The whole service, with two web processes, and clients that do things at the same moment."""

import json
import socket
import subprocess
import sys
from contextlib import closing
from functools import partial
from http.client import HTTPResponse
from itertools import islice
from random import Random

import psutil
import pytest

from tests.helpers import ROOT, at_once, loaded, play_out
from tests.simulation.helpers import summary_of

pytestmark = pytest.mark.slow


def test_health(live):
    workers = {"bots": 1, "simulations": 1}
    assert live.get("/health").ok == {
        "status": "ok",
        "durable": True,
        "workers": workers,
        "shards_down": [],
    }


def test_six_seats_move_at_the_same_moment(live):
    game = live.create(players=6)
    for turn in range(1, 5):
        moves = [partial(game.post, "/moves", game.legal(s) | {"turn": turn}, s) for s in range(6)]
        assert [reply.status for reply in at_once(moves)] == [200] * 6


@pytest.mark.parametrize(("key", "statuses"), [("k" * 16, [200] * 8), (None, [200] + [409] * 7)])
def test_one_move_sent_eight_times_is_made_once(live, key, statuses):
    game = live.create()
    replies = at_once([partial(game.post, "/moves", game.legal(0), 0, key=key)] * 8)
    assert (sorted(reply.status for reply in replies), game.view()["seq"]) == (statuses, 3)


def test_one_creation_sent_eight_times_is_one_game(live):
    create = partial(live.post, "/v1/games", {"game": "war", "players": 2}, key="once" * 4)
    assert len({reply.content for reply in at_once([create] * 8) if reply.ok}) == 1


def test_twenty_joins_for_three_seats(live):
    game = live.create(players=["open"] * 3)
    replies = at_once([partial(game.post, "/seats")] * 20)
    joined = [reply.ok for reply in replies if reply.status != 409]
    assert sorted(one["seat"] for one in joined) == [0, 1, 2]
    assert all(live.get(game.path, token=one["token"]).ok["seat"] == one["seat"] for one in joined)


def test_all_who_ask_for_a_rematch_get_the_same_game(live):
    game = live.create("war", 4, options={"max_rounds": 1}).play()
    replies = at_once([partial(game.post, "/rematch", None, seat % 4) for seat in range(12)])
    assert {reply.ok["id"] for reply in replies} == {game.view()["next_game"]}


@pytest.mark.parametrize("name", ["war", "twelve_days", "twelve_days_of_christmas"])
def test_a_live_game_of_bots_is_the_simulated_one(live, name):
    body = {"game": name, "players": ["search", "greedy", "random"], "seed": "live"}
    summary = live.simulate(**body, games=3, shuffle_seats=True)["summary"]
    assert summary == summary_of(body | {"games": 3, "shuffle_seats": True})
    example = summary["examples"]["longest"]
    result = live.create(**example).play().view()["result"]
    assert result == play_out(loaded(**example)).result
    assert result["rounds"] == summary["rounds"]["max"]


def test_workers_run_the_clock(live):
    game = live.create("war", 2, move_seconds=1)
    with closing(game.stream()) as events:
        assert [event.get("timed_out") for event in islice(events, 4)] == [None, None, True, True]


def test_a_stream_cut_at_random_points_gives_every_event_once(live):
    game, rng, got = live.create(players=["human", "random", "human"]), Random(1), []

    def follow():
        while not got or got[-1]["type"] != "game_finished":
            with closing(game.stream(0, {"Last-Event-ID": str(len(got))})) as events:
                got.extend(islice(events, rng.randint(1, 9)))

    at_once([follow, game.play])
    assert [(e["seq"], e["type"]) for e in got] == [(e["seq"], e["type"]) for e in game.events()]
    assert list(game.stream(0, {"Last-Event-ID": str(len(got))})) == []


def test_a_stream_shows_each_caller_their_own_secrets_and_ends_on_deletion(live):
    game = live.create()
    streams = {seat: game.stream(seat) for seat in (0, 1, None)}
    got = {seat: [next(stream)] for seat, stream in streams.items()}
    game.play(moves=6)
    for seat, stream in streams.items():
        expected = game.events(seat)
        assert got[seat] + list(islice(stream, len(expected) - 1)) == expected
    live.call("DELETE", game.path, token=game.owner)
    assert [list(stream) for stream in streams.values()] == [[], [], []]


@pytest.mark.parametrize("bot", [[], ["examples/mybot.py:choose"]])
def test_the_example_client(service, bot):
    command = [sys.executable, "examples/client.py", service.url, *bot]
    assert subprocess.check_output(command, cwd=ROOT, timeout=60).startswith(b"Scores: [")


@pytest.mark.parametrize(
    "sent",
    [
        "GET /?token=secret nonsense\r\n\r\n",
        "POST {}/seats HTTP/1.1\r\nHost: x\r\nContent-Length: 16\r\n\r\n",
        "POST {}/seats HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        "POST {}/seats HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n",
    ],
)
def test_broken_http_gets_a_problem_report_and_changes_nothing(live, service, sent):
    game = live.create(players=["open"] * 3)
    with socket.create_connection(("127.0.0.1", int(service.url.split(":")[2]))) as client:
        client.sendall(sent.format(game.path).encode())
        client.shutdown(socket.SHUT_WR)
        (response := HTTPResponse(client)).begin()
        assert (response.status, json.load(response)["code"]) == (400, "malformed_request")
    assert game.view()["seq"] == 1


def test_the_log_has_request_ids_and_no_secrets(live, service):
    game = live.create(seed="a-seed-to-keep-secret")
    next(game.stream(0))
    live.get(f"/v1/games/{game.tokens[1]}")
    live.post(f"/v1/games/{game.tokens[2]}/seats", headers={"Origin": "null"})
    reply = game.post("/moves", game.legal(0), 0, headers={"X-Request-Id": "mine-1"})
    log = service.log.read_text()
    (line,) = (json.loads(line) for line in log.splitlines() if "mine-1" in line)
    assert (reply.headers["X-Request-Id"], line["status"], line["id"]) == ("mine-1", 200, game.id)
    assert not any(secret in log for secret in ("a-seed-to-keep-secret", game.owner, *game.tokens))


def test_a_web_process_never_loads_the_compiler(service):
    web = [member for member in service.family() if "web" in member.cmdline()]
    assert len(web) == 3
    if psutil.LINUX:
        assert not any("llvmlite" in part.path for member in web for part in member.memory_maps())
