"""An HTTP client for load, which leaves as much of the machine as it can to the server."""

import asyncio
import json
import re
import time
from collections.abc import Sequence
from typing import NamedTuple, Self

from benchmarks.measure import percentile
from benchmarks.service import Service
from cardfold.engine.replay import Replay
from cardfold.engine.views import moves_in
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest
from cardfold.players import built_in

LENGTH = re.compile(rb"Content-Length: (\d+)")


def request(path: str, body: object = None, token: str | None = None) -> bytes:
    data = b"" if body is None else json.dumps(body).encode()
    lines = [f"{'POST' if data else 'GET'} {path} HTTP/1.1", "Host: localhost"]
    lines += [f"Content-Length: {len(data)}"] + [f"Authorization: Bearer {token}"] * bool(token)
    return "\r\n".join([*lines, "", ""]).encode() + data


class Connection(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def open(cls, port: int) -> Self:
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def send(self, data: bytes) -> bytes:
        self.writer.write(data)
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = LENGTH.search(head)
        if not (length and head.startswith(b"HTTP/1.1 20")):
            raise SystemExit(f"The server replied {head!r}")
        return await self.reader.readexactly(int(length[1]))

    async def timed(self, data: bytes) -> float:
        began = time.perf_counter()
        await self.send(data)
        return time.perf_counter() - began


class Load(NamedTuple):
    per_second: float
    p99_ms: float


def load(port: int, scripts: Sequence[Sequence[bytes]]) -> Load:
    """Each script on a connection of its own, a request at a time, all at once."""

    async def follow(connection: Connection, script: Sequence[bytes]) -> list[float]:
        seconds = [await connection.timed(data) for data in script]
        connection.writer.close()
        return seconds

    async def follow_all() -> Load:
        connections = [await Connection.open(port) for _ in scripts]
        began = time.perf_counter()
        times = await asyncio.gather(*map(follow, connections, scripts))
        seconds = [one for own in times for one in own]
        return Load(len(seconds) / (time.perf_counter() - began), percentile(seconds, 99) * 1000)

    return asyncio.run(follow_all())


def twelve_days(service: Service, deal: int) -> list[bytes]:
    """Create a game for four humans, and give the requests that play it to its end."""
    body = {"game": "twelve_days", "players": ["random"] * 4, "seed": "bench", "deal": deal}
    replay = Replay(GAMES["twelve_days"], ReplayRequest.read(body), [built_in("random")] * 4)
    moves = moves_in(replay.events())
    game = service.call("/v1/games", body | {"players": 4})
    path = f"/v1/games/{game['id']}/moves"
    return [request(path, move, game["tokens"][move.pop("seat")]) for move in moves]
