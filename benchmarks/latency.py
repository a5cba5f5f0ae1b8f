"""how long people wait"""

import asyncio
import random
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import datetime
from functools import partial
from statistics import median

import requests

from benchmarks.client import Connection, twelve_days
from benchmarks.measure import percentile, rate, show
from benchmarks.scale import LONG_WAR
from benchmarks.service import Service, service
from cardfold.engine import Json
from cardfold.machine import CORES
from service.launch.process import python

FLIPS = [{"seat": n % 2, "type": "flip"} for n in range(1_000)]
CHRISTMAS = {"game": "twelve_days_of_christmas", "players": 3, "seed": "bench"}
HEAPS = [{"seat": 0, "type": "play", "cards": [1] * 70}] * 1_000
COSTLY: dict[str, tuple[int, str, Json]] = {
    "four replays of 20,000 rounds": (4, "/v1/replays", LONG_WAR),
    "a fork of 1,000 moves": (1, "/v1/games", LONG_WAR | {"moves": FLIPS}),
    "four bodies of 1,000 moves of 70 cards": (4, "/v1/replays?at=2", CHRISTMAS | {"moves": HEAPS}),
    "four long Wars among bots": (4, "/v1/games", LONG_WAR | {"players": ["random"] * 2}),
}


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def command_seconds(*words: object) -> float:
    run = partial(subprocess.run, python("cardfold", *words), check=True, capture_output=True)
    return median(1 / rate(lambda: bool(run())) for _ in range(3))


def seconds_until_ready() -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = python("cardfold", "serve", "--port", 0, "--data-dir", folder)
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as serve:
            assert serve.stdout and b"ready" in serve.stdout.readline()
            seconds = time.perf_counter() - began
            serve.terminate()
    return seconds


def bots_answers(ours: Service, bot: str) -> list[float]:
    """From sending a move until it is our turn again, against three bots."""
    seconds = []
    for deal in range(60):
        body = {"game": "twelve_days_of_christmas", "seed": "bench", "deal": deal}
        game = ours.call("/v1/games", body | {"players": ["human", bot, bot, bot]})
        path, token = f"/v1/games/{game['id']}", game["tokens"][0]
        view = ours.call(path, token=token)
        while view["legal_moves"]:
            began, move = time.perf_counter(), random.choice(view["legal_moves"])
            view = ours.call(f"{path}/moves?wait=25", move, token)
            seconds.append(time.perf_counter() - began)
    return seconds


def start_wars_whose_human_is_out(ours: Service, count: int) -> None:
    """Each leaves its bots some 60,000 events to play."""
    players, options = ["human", "random", "random", "random"], {"pickup": "seat_order"}
    body = {"game": "war", "players": players, "seed": 1, "deal": 2, "options": options}
    for game in [ours.call("/v1/games", body) for _ in range(count)]:
        for _ in range(30):
            ours.call(f"/v1/games/{game['id']}?wait=25", token=game["tokens"][0])
            ours.call(f"/v1/games/{game['id']}/moves", {"type": "flip"}, game["tokens"][0])


def clocks_lateness(ours: Service) -> float:
    body = {"game": "war", "players": 2, "move_seconds": 1, "options": {"max_rounds": 1}}
    games, late = [ours.call("/v1/games", body) for _ in range(50)], []
    for game in games:
        ours.call(f"/v1/games/{game['id']}?wait=25&after=2")
        (event,) = ours.call(f"/v1/games/{game['id']}/events?after=2&limit=1")["events"]
        late.append(datetime.fromisoformat(event["at"]) - datetime.fromisoformat(game["deadline"]))
    return max(late).total_seconds()


def post(url: str, body: Json) -> None:
    reply = requests.post(url, json=body, timeout=120)
    reply.raise_for_status()
    if "Location" in reply.headers and body["players"] != 2:
        requests.get(f"{url}/{reply.json()['id']}?wait=25", timeout=120)


def slowest_move_beside(ours: Service, count: int, path: str, body: Json) -> float:
    moves = [move for deal in range(12) for move in twelve_days(ours, deal)]

    async def play() -> float:
        connection, seconds = await Connection.open(ours.port), []
        with ProcessPoolExecutor(4) as pool, suppress(IndexError):
            costly = [
                pool.submit(post, f"http://127.0.0.1:{ours.port}{path}", body) for _ in range(count)
            ]
            while not all(future.done() and not future.result() for future in costly):
                seconds.append(await connection.timed(moves.pop(0)))
                await asyncio.sleep(0.005)
        return max(seconds)

    return asyncio.run(play())


def slowest_answer_beside_long_wars() -> float:
    with service(bots=1) as ours:
        start_wars_whose_human_is_out(ours, 8)
        return max(bots_answers(ours, "random"))


def run() -> None:
    show("`cardfold --help`", milliseconds(command_seconds("--help")))
    simulate = ("simulate", "war", "--players", 2, "--games", 1_000)
    show("`cardfold simulate` of 1,000 games", f"{command_seconds(*simulate):.1f} s")
    show("`cardfold serve` is ready", f"{median(seconds_until_ready() for _ in range(3)):.1f} s")
    slowest = milliseconds(slowest_answer_beside_long_wars())
    show("three random bots' slowest answer, beside 8 Wars whose human is out", slowest)
    with service(bots=1, simulations=CORES) as ours:
        replay = partial(ours.call, "/v1/replays", {"game": "war", "players": 2, "seed": 42})
        seconds = median(1 / rate(lambda: bool(replay())) for _ in range(21))
        show("a replay of War, 318 rounds", milliseconds(seconds))
        show(
            "a time-out acts after its deadline, latest of 50", milliseconds(clocks_lateness(ours))
        )
        for name, costly in COSTLY.items():
            show(f"slowest move beside {name}", milliseconds(slowest_move_beside(ours, *costly)))
        show("the web process's memory after that", f"{ours.web_memory() / 1e6:.0f} MB")
        for beside in ("", ", beside a billion games"):
            for bot in ("random", "search", "expert"):
                answers = bots_answers(ours, bot)
                p99 = f"p99 {milliseconds(percentile(answers, 99))}"
                show(f"three {bot} bots answer{beside}", milliseconds(median(answers)), p99)
            ours.call("/v1/simulations", {"game": "war", "players": 2, "games": 10**9})
