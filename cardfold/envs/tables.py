"""Tables on a game's kernel, which wait for humans' moves. Every environment is built on these."""

import copy
import secrets
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cardfold import compiled
from cardfold.compiled.kernel import HUMAN, TO_MOVE, Array, Environment, PlayOn
from cardfold.engine import Game, IllegalMove, Json, events, invalid, limits, replace
from cardfold.engine.errors import InvalidInput
from cardfold.engine.specs import GameSpec
from cardfold.games import GAMES
from cardfold.input.fields import Integer
from cardfold.input.from_python import as_sent
from cardfold.input.requests import GameSetup

MOST_TABLES = 2**20
TRIES = 10_000  # deals in a row that end without a human's move, before we take it that all do


class TablesSpec(GameSpec, kw_only=True):
    size: int
    first_deal: int


class TablesRequest(GameSetup[TablesSpec]):
    spec = TablesSpec

    size = Integer(1, MOST_TABLES, required=True)
    first_deal = Integer(0, limits.LAST_DEAL, load_default=0)

    def finish(self, game: Game, spec: TablesSpec) -> TablesSpec:
        if events.HUMAN not in spec.kinds or events.OPEN in spec.kinds:
            raise invalid({"players": ["Needs a human seat for the learner, and no open seat."]})
        if others := set(spec.kinds) - {events.HUMAN, *game.bots}:
            raise invalid(
                {"players": [f"An environment has only its kernel's bots, not {min(others)}."]}
            )
        return spec


def environment_of(game: Game) -> Environment:
    if game.choices and game.kernel and (environment := compiled.load(game.kernel).environment):
        return environment
    others = ", ".join(other.id for other in GAMES.values() if other.choices and other.kernel)
    lack = "kernel" if game.choices else "choices to learn"
    raise invalid({"game": [f"{game.name} has no {lack}, so no environment. Use {others}."]})


class Tables:
    def __init__(self, **fields: object) -> None:
        self.spec = spec = TablesRequest.read(as_sent(fields))
        self.size, self.players, kernel = spec.size, spec.kinds, self._kernel
        self.humans = [seat for seat, kind in enumerate(self.players) if kind == events.HUMAN]
        self.moves: list[Json] = copy.deepcopy(list(kernel.moves))
        self.actions, self.version, self.layout = (
            len(self.moves),
            kernel.version,
            kernel.observation,
        )
        numbers = {bot: n for n, bot in enumerate(GAMES[spec.game].bots)} | {events.HUMAN: HUMAN}
        self._bots = np.array([[numbers[kind] for kind in self.players]], np.uint8)
        self.matches, self._rows = np.zeros(self.size, kernel.match), np.arange(self.size)
        self.start_over(spec.seed)
        self.deal_next(self._rows[:1])  # refuses a set-up that humans have no part in
        self.next_deal: int = spec.first_deal

    @cached_property
    def _kernel(self) -> Environment:
        return environment_of(GAMES[self.spec.game])

    @cached_property
    def _play_on(self) -> PlayOn:
        setup = GAMES[self.spec.game].set_up(replace(self.spec, seed=self.seed), 0)
        return self._kernel.player_for(setup)

    def __getstate__(self) -> dict[str, object]:
        """Without compiled code, which would be compiled anew. The copy reads it from the cache."""
        return {n: value for n, value in vars(self).items() if n not in ("_kernel", "_play_on")}

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state)
        self.layout = self._kernel.observation  # a copy of a type may be another type to numba
        self.matches = np.frombuffer(bytearray(self.matches.tobytes()), self._kernel.match)

    def start_over(self, seed: str | None) -> None:
        self.seed = secrets.token_hex(16) if seed is None else seed
        self.next_deal = self.spec.first_deal
        vars(self).pop("_play_on", None)

    def deal_first(self) -> None:
        """Table i gets deal i, unless that ends before a human moves."""
        first = self.spec.first_deal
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
        if (table := self._kernel.move(self.matches, numbers.astype(np.int64))) >= 0:
            raise self._refusal(table, int(numbers[table]))
        if len(self.humans) < len(self.players):
            self._play_on(self.matches, self._bots, self._rows, 0, 0)
        self._kernel.settle(self.matches, done, rewards, points)
        return done, rewards, points

    def no_endings(self) -> tuple[Array, Array, Array]:
        shape = (self.size, len(self.players))
        return np.zeros(self.size, bool), np.zeros(shape, np.float32), np.zeros(shape, np.int32)

    def observe(self, seat: int = TO_MOVE) -> tuple[Array, Array, Array, Array]:
        """The observations and masks of that seat, the seats to move, and the deals."""
        rows = np.empty((self.size, self.layout.itemsize), np.int8)
        masks = np.zeros((self.size, self.actions), bool)
        seats, deals = np.empty(self.size, np.int64), np.empty(self.size, np.int64)
        seen = np.frombuffer(rows, self.layout)
        self._kernel.observe_all(self.matches, seat, seen, masks, seats, deals)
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
