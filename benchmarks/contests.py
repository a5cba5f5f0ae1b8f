"""players and contests, on one web process and one bots' worker"""

import selectors
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from statistics import median

import cardfold
from benchmarks.measure import in_turns, rate, show, show_ratio
from benchmarks.service import Service, service
from benchmarks.waiting import total_cpu_ms
from cardfold.children import allow_open_files
from cardfold.client import RemotePlayer, RemoteSeat
from cardfold.engine import Json

BOTS, GAMES, MOVES = 30, 120, 96  # the last in a game of 12 Days for four
TABLES = 23  # as many as the contest keeps going
WAIT = 25
SHORTEST = {"game": "war", "options": {"max_rounds": 1}}


def first(view: Json, rng: Random) -> Json:
    return dict(view["legal_moves"][0])


def client_of(server: Service) -> cardfold.Client:
    return cardfold.Client(f"127.0.0.1:{server.port}")


def in_a_contest(client: cardfold.Client, games: int, **terms: object) -> str:
    terms = {"game": "twelve_days", "seats": 4, "move_seconds": 60} | terms
    contest = client.create_contest("Bench", games=games, **terms)  # type: ignore[arg-type]
    players = [client.register(f"Bot {n}") for n in range(BOTS)]
    for player in players:
        player.enter(contest.id, contest.entry_code or "")
    contest.start()
    with ThreadPoolExecutor(BOTS) as pool:
        list(pool.map(partial(RemotePlayer.play, choose=first), players))
    return contest.id


def by_hand(client: cardfold.Client) -> None:
    def play(_: int) -> None:
        game = client.create("twelve_days", players=4, move_seconds=60)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(partial(RemoteSeat.play, choose=first), map(game.seat, range(4))))

    with ThreadPoolExecutor(TABLES) as pool:
        list(pool.map(play, range(GAMES)))


def moves_a_second(play: Callable[[], object]) -> float:
    return rate(lambda: (play(), GAMES * MOVES)[1])


def read_ms(read: Callable[[], object]) -> float:
    return 1000 / median(rate(lambda: bool(read())) for _ in range(100))


def show_growth(what: str, few: Callable[[], object], many: Callable[[], object]) -> None:
    large, small = in_turns(5, partial(read_ms, many), partial(read_ms, few))
    show(what, f"{large / small:.2f}×", f"{large:.2f} against {small:.2f} ms")


def with_games(client: cardfold.Client, games: int) -> Callable[[], object]:
    player = client.register("Collector")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: player.create("war", players=2), range(games)))
    return partial(player._service.get, "/me/games", player.key, limit=10)


def share_while_waiting(server: Service, keys: list[str]) -> float:
    """Of a core. Each asks again as its wait ends, and those ends are spread evenly."""
    allow_open_files(len(keys) + 100)
    asking = (
        "GET /v1/me/turns?wait={} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\n\r\n".format
    )
    with selectors.DefaultSelector() as selector:
        for n, key in enumerate(keys):
            link = socket.create_connection(("127.0.0.1", server.port))
            link.sendall(asking(5 + WAIT * n / len(keys), key).encode())
            selector.register(link, selectors.EVENT_READ, key)
        time.sleep(5)
        before, began = total_cpu_ms(server), time.monotonic()
        while (seconds := time.monotonic() - began) < WAIT:
            for ready, _ in selector.select(1):
                assert isinstance(ready.fileobj, socket.socket)
                assert ready.fileobj.recv(4096).endswith(b'{"views":[]}\n')
                ready.fileobj.sendall(asking(WAIT, ready.data).encode())
        share = (total_cpu_ms(server) - before) / 1000 / seconds
        for held in selector.get_map().values():
            held.fileobj.close()  # type: ignore[union-attr]
    return share


def entrants(client: cardfold.Client, count: int) -> list[str]:
    contest = client.create_contest("Crowd", "war", 2)
    with ThreadPoolExecutor(8) as pool:
        players = list(pool.map(client.register, map(str, range(count))))
        list(pool.map(lambda one: one.enter(contest.id, contest.entry_code or ""), players))
    return [player.key for player in players]


def run() -> None:
    with service(bots=1) as server:
        client = client_of(server)
        keys = entrants(client, 1_000)
        for count in (1_000, 5_000):
            while len(keys) < count:
                keys += entrants(client, 1_000)
            show(
                f"{count:,} entrants waiting, share of a core",
                f"{share_while_waiting(server, keys):.1%}",
            )
        ways = partial(in_a_contest, client, GAMES), partial(by_hand, client)
        ours, theirs = in_turns(3, *(partial(moves_a_second, way) for way in ways))
        show_ratio(
            f"a contest of {BOTS} bots, beside the same games by hand", ours, theirs, "moves/s"
        )
        few, many = (
            client.contest(in_a_contest(client, n, seats=2, **SHORTEST)) for n in (100, 10_000)
        )
        show_growth("a table after 10,000 games, beside after 100", few.view, many.view)
        show_growth(
            "a page of 10,000 games, beside of 10",
            with_games(client, 10),
            with_games(client, 10_000),
        )
