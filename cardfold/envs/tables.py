"""Tables on a game's kernel, which wait for humans' moves. Every environment is built on these."""

import copy
import secrets

import numpy as np
from numpy.typing import ArrayLike

from cardfold.compiled.kernel import HUMAN, TO_MOVE, Array
from cardfold.engine import IllegalMove, Json, events, invalid, limits
from cardfold.engine.errors import InvalidInput
from cardfold.envs.parts import parts_of
from cardfold.games import GAMES
from cardfold.input.base import Request, instance, read
from cardfold.input.fields import Integer, Seed
from cardfold.input.from_python import as_sent
from cardfold.input.requests import GameSetup

MOST_TABLES = 2**20
TRIES = 10_000  # deals in a row that end without a human's move, before we take it that all do


class TablesRequest(GameSetup):
    size = Integer(1, MOST_TABLES, required=True)
    first_deal = Integer(0, limits.LAST_DEAL, load_default=0)

    def finish(self, game: object, body: Json) -> Json:
        kinds = {player["kind"] for player in body["players"]}
        if events.HUMAN not in kinds or events.OPEN in kinds:
            raise invalid({"players": ["Needs a human seat for the learner, and no open seat."]})
        return body


class SeedChoice(Request):
    seed = Seed()


def seed_from(seed: object) -> str:
    """As the API reads it: 42 and "42" are the same seed."""
    return str(read(instance(SeedChoice).load, as_sent({"seed": seed}))["seed"])


class Tables:
    def __init__(self, **fields: object) -> None:
        self.request = request = read(TablesRequest().load, as_sent(fields))
        game = GAMES[request["game"]]
        parts = parts_of(game)
        self.size: int = request["size"]
        self.players: list[str] = [player["kind"] for player in request["players"]]
        self.humans = [seat for seat, kind in enumerate(self.players) if kind == events.HUMAN]
        self.moves: list[Json] = copy.deepcopy(list(parts.moves))
        self.actions, self.version = len(parts.moves), parts.version
        self.layout = parts.observation
        numbers = {events.HUMAN: HUMAN} | {bot: number for number, bot in enumerate(game.bots)}
        self._bots = np.array([[numbers[kind] for kind in self.players]], np.uint8)
        self.matches, self._rows = np.zeros(self.size, parts.match), np.arange(self.size)
        self._move, self._settle, self._observe = parts.move, parts.settle, parts.observe_all
        self.start_over(request["seed"] or secrets.token_hex(16))
        self.deal_next(self._rows[:1])  # refuses a set-up that humans have no part in
        self.next_deal: int = request["first_deal"]

    def start_over(self, seed: str) -> None:
        game = GAMES[self.request["game"]]
        self._play_on = parts_of(game).player_for(game.set_up(self.request | {"seed": seed}, 0))
        self.seed, self.next_deal = seed, self.request["first_deal"]

    def deal_first(self) -> None:
        """Table i gets deal i, unless that ends before a human moves."""
        first = self.request["first_deal"]
        self.next_deal = self._play_on(self.matches, self._bots, self._rows, first, 1)
        self.deal_next(np.flatnonzero(self.matches["is_over"]))

    def deal_next(self, rows: Array) -> None:
        first = self.next_deal
        self.next_deal = self._play_on(self.matches, self._bots, rows, first, TRIES)
        if self.next_deal - first >= TRIES and self.matches["is_over"][rows].any():
            why = f"The bots end the game before any human moves, in {TRIES:,} deals in a row."
            raise invalid({"players": [why]})

    def move(self, actions: ArrayLike) -> tuple[Array, Array, Array]:
        """Which games have ended, with each seat's share of the win and its points."""
        numbers, (done, rewards, points) = self._integers(actions), self.no_endings()
        if (table := self._move(self.matches, numbers.astype(np.int64))) >= 0:
            raise self._refusal(table, int(numbers[table]))
        if len(self.humans) < len(self.players):
            self._play_on(self.matches, self._bots, self._rows, 0, 0)
        self._settle(self.matches, done, rewards, points)
        return done, rewards, points

    def no_endings(self) -> tuple[Array, Array, Array]:
        shape = (self.size, len(self.players))
        return np.zeros(self.size, bool), np.zeros(shape, np.float32), np.zeros(shape, np.int32)

    def observe(self, seat: int = TO_MOVE) -> tuple[Array, Array, Array, Array]:
        """The observations and masks of that seat, the seats to move, and the deals."""
        rows = np.empty((self.size, self.layout.itemsize), np.int8)
        masks = np.zeros((self.size, self.actions), bool)
        seats, deals = np.empty(self.size, np.int64), np.empty(self.size, np.int64)
        self._observe(self.matches, seat, np.frombuffer(rows, self.layout), masks, seats, deals)
        return rows, masks, seats, deals

    def _integers(self, actions: ArrayLike) -> Array:
        try:
            numbers = np.asarray(actions)
        except ValueError:  # lists of unequal lengths
            numbers = np.asarray(actions, object)
        if numbers.shape != (self.size,) or numbers.dtype.kind not in "iu":
            given = f"{numbers.dtype} of shape {numbers.shape}"
            raise InvalidInput(f"Needs an integer for each of {self.size:,} tables, not {given}.")
        return numbers

    def _refusal(self, table: int, action: int) -> IllegalMove:
        _, masks, seats, _ = self.observe()
        move = self.moves[action] if 0 <= action < self.actions else "there is none"
        return IllegalMove(
            f"At table {table}, seat {seats[table]} cannot take action {action} ({move}). "
            f"It may take {', '.join(map(str, masks[table].nonzero()[0]))}.",
            table=table,
        )
