"""2,000 open streams on one web process, while moves go on"""

import asyncio
import resource
import time

from benchmarks.client import Connection, request
from benchmarks.measure import percentile, show
from benchmarks.service import Service, service
from cardfold.engine import Json
from service.store.connection import connect

GAMES, SEATS = 500, 4


async def watch(port: int, game: Json, seat: int) -> Connection:
    stream = await Connection.open(port)
    stream.writer.write(request(f"/v1/games/{game['id']}/stream", token=game["tokens"][seat]))
    await stream.reader.readuntil(b'"dealt"')
    return stream


async def flip(mover: Connection, game: Json, seat: int, streams: list[Connection]) -> float:
    """From the move's reply until the last of the other seats has it."""
    path, token = f"/v1/games/{game['id']}/moves", game["tokens"][seat]
    await mover.send(request(path, {"type": "flip"}, token))
    replied = time.perf_counter()
    for stream in streams[:seat] + streams[seat + 1 :]:
        await stream.reader.readuntil(b'"flipped","seat":%d' % seat)
    return time.perf_counter() - replied


async def measure(ours: Service) -> None:
    games = [ours.call("/v1/games", {"game": "war", "players": SEATS}) for _ in range(GAMES)]
    before, redis = ours.web_memory(), connect(ours.redis_url, 1)
    streams = [[await watch(ours.port, game, seat) for seat in range(SEATS)] for game in games]
    mover, tables = await Connection.open(ours.port), list(zip(games, streams, strict=True))
    delays = [await flip(mover, game, seat, own) for seat in range(SEATS) for game, own in tables]
    show("from a move's reply to the other seats, p99", f"{percentile(delays, 99) * 1000:.1f} ms")
    show("memory for each stream", f"{(ours.web_memory() - before) / GAMES / SEATS / 1000:.0f} KB")
    show("connections to Redis", str(redis.info()["connected_clients"] - 1))
    for own in streams:
        for stream in own:
            stream.writer.close()
    began = time.perf_counter()
    while len(redis.pubsub_channels()) > 1 and time.perf_counter() < began + 60:
        await asyncio.sleep(0.1)
    show("all are let go after their readers have gone", f"{time.perf_counter() - began:.0f} s")


def run() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4_096, most))
    with service() as ours:
        asyncio.run(measure(ours))
