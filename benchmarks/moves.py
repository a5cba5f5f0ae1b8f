"""12 Days over HTTP, one server process, every move on disk before its reply"""

import json
import shutil
import subprocess
from pathlib import Path
from statistics import median

from benchmarks.client import Load, load, twelve_days
from benchmarks.measure import show
from benchmarks.service import Service, free_port, running, service, wait_for
from service.launch.process import python

BOARDGAME = Path(__file__).with_name("boardgame")
ROUNDS = 5


def boardgame_io(ours: Service, at_once: int, each: int) -> Load:
    port, files = free_port(), ours.folder / "boardgame"
    with running(["node", str(BOARDGAME / "server.js"), str(port), str(files)], ours.folder, {}):
        wait_for(port, "/games")
        command = ["node", str(BOARDGAME / "load.js"), str(port), str(at_once), str(each)]
        found = Load(**json.loads(subprocess.check_output(command, timeout=600)))
    shutil.rmtree(files)
    return found


def compare(what: str, ours: list[Load], theirs: list[Load]) -> None:
    a, b = (Load(*map(median, zip(*loads, strict=True))) for loads in (ours, theirs))
    rates = f"{a.per_second:,.0f} against {b.per_second:,.0f} moves/s"
    show(
        what,
        f"{a.per_second / b.per_second:.2f}×",
        f"{rates}; p99 {a.p99_ms:.0f} ms, {b.p99_ms:.0f} ms",
    )


def run() -> None:
    has_peer = shutil.which("node") and (BOARDGAME / "node_modules").exists()
    port = free_port()
    with (
        service() as ours,
        running(python("benchmarks.bare", port), ours.folder, {"REDIS_URL": ours.redis_url}),
    ):
        wait_for(port, "/")
        for at_once, each in ((16, 3), (160, 1)):
            cardfold, bare, peer = [], [], []
            for turn in range(ROUNDS):
                games = [twelve_days(ours, deal) for deal in range(at_once * each)]
                scripts = [[r for game in games[n::at_once] for r in game] for n in range(at_once)]
                cardfold.append(load(ours.port, scripts))
                bare.append(load(port, scripts))
                if has_peer and turn % 2 == 0:
                    peer.append(boardgame_io(ours, at_once, each))
            compare(f"{at_once} games at once, beside a bare Flask route", cardfold, bare)
            if peer:
                compare(f"{at_once} games at once, beside boardgame.io", cardfold, peer)
        if not has_peer:
            show(
                "boardgame.io",
                "skipped",
                "it needs node, and `npm install` in benchmarks/boardgame",
            )
