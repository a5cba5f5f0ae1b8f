"""Clients that are slow, and clients that are too many."""

import json
import re
import resource
import select
import socket
from contextlib import ExitStack
from functools import partial

import pytest
import requests

from tests.client import Api
from tests.helpers import at_once
from tests.servers import Web, until

WAR = {"game": "war", "players": 2}
POST = "POST /v1/games HTTP/1.1\r\nHost: x\r\n"


def connect(web, text=""):
    client = socket.create_connection(("127.0.0.1", int(web.url.rpartition(":")[2])), timeout=10)
    client.sendall(text.encode())
    return client


def trickle(web, head, pieces, pause):
    """All that the server says until it hangs up, which it must before the pieces run out."""
    said = b""
    with connect(web, head) as client:
        for piece in pieces:
            client.sendall(piece)
            while select.select([client], [], [], pause)[0]:
                if not (more := client.recv(10_000)):
                    return said
                said += more
    raise AssertionError(f"still connected, after {said}")


@pytest.mark.slow
def test_a_trickled_request_is_dropped_but_a_large_one_on_a_slow_line_is_not(tmp_path, redis_url):
    large = json.dumps(WAR).encode().ljust(36_000)
    last_request = b"GET /health HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"
    clients = [
        (f"{POST}Content-Length: 100\r\n\r\n", [b" "] * 6, 4),
        (f"{POST}Transfer-Encoding: chunked\r\n\r\n", [b"1\r\n \r\n"] * 6, 4),
        (f"{POST}Content-Length: 99999\r\n\r\n", [b" " * 90_000] + [b" "] * 5, 4),
        ("GET /health HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n", [b" "] * 6, 4),
        (
            f"{POST}Connection: close\r\nContent-Length: 36000\r\n\r\n",
            [large[at : at + 2_000] for at in range(0, 36_000, 2_000)],
            1,
        ),
        ("", [b"G", b"E", b"T", b" ", b"/"], 4),
        (POST, [b"X-Slow: 1\r\n"] * 5, 4),
        ("GET /health HTTP/1.1\r\nHost: x\r\n\r\n", [b"", last_request], 17),
    ]
    with Web(tmp_path, redis_url) as web:
        said = at_once([partial(trickle, web, *client) for client in clients])
    statuses = [[int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", text)] for text in said]
    assert statuses == [[400], [400], [400], [200], [201], [], [], [200, 200]]


def streams(stack, web, game, count):
    """Open streams, until there are so many or one is refused."""
    opened = []
    while len(opened) < count:
        request = f"GET {game.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n"
        client = stack.enter_context(connect(web, request))
        if b" 200 " not in client.recv(20):
            break
        opened.append(client)
    return opened


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_beyond_the_limit_clients_are_told_so(tmp_path, redis_url, workers):
    settings = {"CARDFOLD_MAX_CONNECTIONS": 3, "CARDFOLD_HEARTBEAT_SECONDS": 0.1}
    with Web(tmp_path, redis_url, workers, **settings) as web, ExitStack() as stack:
        api, opened = Api(web.url), []
        game = api.create()
        until(lambda: opened.extend(streams(stack, web, game, 9)) or len(opened) >= 3 * workers)
        assert len(opened) == 3 * workers
        for reply in at_once([partial(api.post, "/v1/games", WAR)] * 20):
            assert reply.refused(503, "overloaded")
            assert reply.headers["Retry-After"] == "1"
        opened[0].close()
        until(lambda: api.post("/v1/games", WAR).status == 201)


def test_idle_connections_give_way_and_streams_do_not(tmp_path, redis_url):
    with Web(tmp_path, redis_url, CARDFOLD_MAX_CONNECTIONS=3) as web, ExitStack() as stack:
        game = Api(web.url).create()
        stream = game.stream(0)
        assert [next(stream)["seq"], next(stream)["seq"]] == [1, 2]
        silent, _ = (stack.enter_context(connect(web, text)) for text in ("", POST))
        until(lambda: game.get().status == 200)
        assert silent.recv(1) == b""
        game.play(moves=1)
        assert next(stream)["seq"] == 3


@pytest.mark.slow
def test_the_limit_on_open_files_is_met_in_the_same_way(tmp_path, redis_url):
    web = Web(tmp_path, redis_url)
    resource.prlimit(web.child.pid, resource.RLIMIT_NOFILE, (250, 250))  # before it has loaded
    with web, ExitStack() as stack:
        assert "only 62 connections" in web.log.read_text()
        assert len(streams(stack, web, Api(web.url).create(), 300)) == 62
        assert requests.get(f"{web.url}/health", timeout=5).json()["code"] == "overloaded"
