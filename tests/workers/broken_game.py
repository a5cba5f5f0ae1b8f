"""A game of counting, whose options say how it breaks, and at which count."""

import os
import sys
import time
from typing import Annotated, TypedDict

from cardfold import engine


class Count(engine.Move):
    pass


class Began(engine.Event):
    fault: Annotated[str, engine.public()]
    at_count: Annotated[int, engine.public()]


class Counted(engine.MoveEvent):
    def move(self):
        return Count()


class Options(engine.Value):
    fault: str = ""
    at_count: int = 3


class State(engine.Value):
    fault: str = ""
    at_count: int = 0
    count: int = 0

    def has(self, fault):
        return (self.fault, self.count) == (fault, self.at_count) and "MENDED" not in os.environ


class View(TypedDict):
    count: int
    fault: str


class Broken(engine.Game[State, Count, Began | Counted]):
    id, name, seats, options = "broken", "Broken", range(2, 3), Options
    bots = ("random", "own")

    def deal(self, setup):
        return Began(setup.options.fault, setup.options.at_count)

    def to_move(self, state):
        return [] if state.has("nobody moves") else [state.count % 2]

    def legal_moves(self, state, seat):
        return [] if state.has("no move") else [Count()]

    def decide(self, state, seat, move):
        if state.has("raises"):
            raise KeyError("a hidden card")
        if state.has("exits"):
            sys.exit(1)
        while state.has("spins"):
            pass
        while state.has("sleeps"):
            time.sleep(600)
        return Counted(seat)

    def follow_up(self, setup, state):
        if state.has("loops"):
            return Began("loops", state.at_count)
        if state.count == 6 and state.fault != "never ends":
            return engine.GameFinished({"outcome": "draw", "winners": [], "rounds": 3})
        return None

    def evolve(self, state, event):
        if isinstance(event, Began):
            return State(event.fault, event.at_count, state.count)
        return engine.replace(state, count=state.count + 1)

    def show(self, state, seat) -> View:
        return {"count": 1 // (not state.has("cannot show")) * state.count, "fault": state.fault}

    def choose(self, bot, view, chance):
        return {"type": "pass" if view["state"]["fault"] == "bad bot" else "count"}


GAME = Broken()
