"""the kernel on one core, beside war.c"""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import in_turns, rate, show_ratio, simulation
from cardfold.engine import Json
from cardfold.engine.specs import SimulationSpec
from cardfold.simulation.chunks import play

GAMES = 200_000
ACES = [["AC", "AD", "AH", "AS"], [rank for rank in "23456789TJQK" for _ in range(4)]]
VARIANTS: dict[str, tuple[int, Json]] = {
    "3 players": (3, {}),
    "4 players, jokers": (4, {"options": {"jokers": True}}),
    "4 players, ties=highest, when_short=lose": (
        4,
        {"options": {"ties": "highest", "when_short": "lose"}},
    ),
    "pickup=seat_order": (2, {"options": {"pickup": "seat_order"}}),
    "4 players, pickup=winner_first": (4, {"options": {"pickup": "winner_first"}}),
    "face_down=by_rank": (2, {"options": {"face_down": "by_rank"}}),
    "4 players, face_down=12": (4, {"options": {"face_down": 12}}),
    "four aces against the rest": (2, {"layout": {"hands": ACES, "shuffle": True}}),
    "wars_to_win=5": (2, {"options": {"wars_to_win": 5}}),
    "4 players, wars_to_win=5": (4, {"options": {"wars_to_win": 5}}),
    "4 players, wars_to_win=1": (4, {"options": {"wars_to_win": 1}}),
    "max_rounds=1": (2, {"options": {"max_rounds": 1}}),
}


def rounds_in_c(program: Path) -> int:
    return int(json.loads(subprocess.check_output([program, str(GAMES)]))["rounds"])


def rounds_in_kernel(spec: SimulationSpec) -> int:
    return int(play(spec, 0, GAMES).figures["rounds"].sum())


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "war"), Path(__file__).with_name("war.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        if rounds_in_c(program) != rounds_in_kernel(simulation("war", 2)):
            raise SystemExit("The kernel and war.c disagree on the total of rounds.")
        for name, (players, more) in {"2 players, the same games": (2, {}), **VARIANTS}.items():
            ours = partial(rate, partial(rounds_in_kernel, simulation("war", players, **more)))
            theirs = partial(rate, partial(rounds_in_c, program))
            kernel, c = in_turns(5, ours, theirs)
            show_ratio(name, kernel, c, "rounds/s")
