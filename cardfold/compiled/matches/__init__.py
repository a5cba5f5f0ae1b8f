"""The kernel of a game with hands, a stock and choices. contract.py has what the game supplies."""

from collections.abc import Sequence
from functools import lru_cache, partial
from threading import get_ident
from typing import Generic

import numpy as np

from cardfold.compiled.chance import words_of
from cardfold.compiled.jit import bound
from cardfold.compiled.kernel import (
    HUMAN,
    Array,
    Deals,
    Evaluator,
    Figures,
    Kernel,
    PlayOn,
    Transcripts,
)
from cardfold.compiled.matches.contract import (
    BOTS,
    GREEDY,
    MOST_MOVES,
    SEARCH,
    Conversion,
    E,
    M,
    Rules,
    S,
    V,
)
from cardfold.compiled.matches.learning import environment_for
from cardfold.compiled.matches.loop import player, retracer
from cardfold.compiled.records import blanks, boxed, readable
from cardfold.engine import Game, Generator, Json, Move, Result, Setup, events, replace
from cardfold.engine.chance import key
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.specs import GameSpec
from cardfold.engine.table import Table
from cardfold.engine.values import as_json
from cardfold.engine.views import local_view

_ONLY_ROW = np.zeros(1, np.int64)


def kernel_for(rules: Rules[M, S, E, V], conversion: Conversion, evaluator: Evaluator) -> Kernel:
    own = _Matches(rules, conversion)
    optional = partial(_FastForward, own), evaluator, own.environment
    return Kernel(own.play, own.transcribe, own.play_out, own.choose, *optional)


def _logs(rows: int = 1) -> Array:
    return np.empty((rows, MOST_MOVES), np.int64)


class _Matches(Generic[M, S, E, V]):
    def __init__(self, rules: Rules[M, S, E, V], conversion: Conversion) -> None:
        self.rules, self.conversion = rules, conversion
        self.loop, self._retrace = player(rules), retracer(rules)
        self.environment = environment_for(rules, conversion, self._player_for)
        # A simulator is large, so it is kept; and the bots think in it, so each thread has its own.
        self._kept = lru_cache(maxsize=64)(lambda seats, _: boxed(rules.simulator_for(seats)))

    def play(self, deals: Deals) -> Figures:
        return _figures(self._endings(deals, _logs()), deals.setup.seats)

    def transcribe(self, deals: Deals, observed: bool) -> Transcripts:
        setup, games = deals.setup, len(deals.bots)
        endings = self._endings(deals, logs := _logs(games))
        dealt, humans = blanks(self.rules.Match, games), np.full((1, setup.seats), HUMAN, np.uint8)
        self._player_for(setup)(dealt, humans, np.arange(games), setup.deal, 1)
        made = np.empty((2, endings["moves"].sum()), np.int16)
        seen = blanks(self.rules.Observation, made.shape[1] * observed)
        masks = np.zeros((len(seen), len(self.rules.ACTIONS)), bool)
        self._retrace(dealt, logs, endings["moves"].copy(), made, seen, masks)
        rows = seen.view(np.int8).reshape(-1, seen.itemsize)
        return Transcripts(
            _figures(endings, setup.seats),
            (self.conversion.result_of(ending, setup.seats) for ending in endings),
            {"seat": made[0], "observation": rows, "mask": masks, "action": made[1]},
        )

    def _endings(self, deals: Deals, logs: Array) -> Array:
        setup, lineups = deals.setup, deals.lineups(known=len(BOTS))
        sims, starts = self.ready_to_deal(setup)
        endings, rows = blanks(self.rules.Ending, len(lineups)), np.zeros(len(lineups), np.int64)
        self.loop(sims, starts, endings, logs, starts.copy(), lineups, rows, setup.deal, 1)
        return endings

    def play_out(self, table: Table, bots: Sequence[int]) -> Result:
        """As a deal from the table as it stands, with no card to give out."""
        setup, starts = table.setup, self.conversion.match_at(table, max(bots) > GREEDY)
        sims, endings = self._kept(setup.seats, get_ident()), blanks(self.rules.Ending, 1)
        keys = _keys(setup.seed, 0 if set(bots) == {GREEDY} else setup.seats)  # which needs none
        sims["keys"][0, : len(keys)] = keys
        lineups, matches = np.array([bots], np.uint8), blanks(self.rules.Match, 1)
        self.loop(sims, starts, endings, _logs(), matches, lineups, _ONLY_ROW, setup.deal, 1)
        return self.conversion.result_of(endings[0], setup.seats)

    def choose(self, bot: str, view: Json, generator: Generator) -> Move:
        if bot not in BOTS[SEARCH:]:
            raise ValueError(f"This kernel has no bot {bot} for single moves.")
        [match] = self.conversion.match_seen(view)
        [sim] = self._kept(len(view["players"]), get_ident())
        number = self.rules.think(match, sim, BOTS.index(bot), words_of(generator))
        return self.conversion.move_of(number, view)

    def ready_to_deal(self, setup: Setup) -> tuple[Array, Array]:
        sim = self.rules.simulator_for(setup.seats)
        sim.keys[: 2 + setup.seats] = _keys(setup.seed, setup.seats)
        starts, sim.shuffles, sim.each = self.conversion.before_deal(setup)
        return boxed(sim), starts

    def _player_for(self, setup: Setup) -> PlayOn:
        return partial(self.loop, *self.ready_to_deal(setup), blanks(self.rules.Ending, 0), _logs())


def _figures(endings: Array, seats: int) -> Figures:
    columns = {name: endings[name] for name in endings.dtype.names or ()}
    return {name: c[:, :seats] if c.ndim > 1 else c for name, c in columns.items()}


class _FastForward:
    """Whenever a human is to move, it makes the plain rules' own state of the match."""

    def __init__(self, own: _Matches[M, S, E, V], setup: Setup) -> None:
        sims, starts = own.ready_to_deal(setup)
        endings, logs, matches = blanks(own.rules.Ending, 1), _logs(), starts.copy()
        self._conversion, self._numbers = own.conversion, own.rules.ACTIONS.tolist()
        self._actions = {move: action for action, move in enumerate(own.conversion.MOVES)}
        self._lineups, self._action = np.zeros((1, setup.seats), np.uint8), np.zeros(1, np.int64)
        self._move = bound(own.environment.move, matches, self._action)
        arrays = sims, starts, endings, logs, matches, self._lineups, _ONLY_ROW
        self._play_on = bound(own.loop, *arrays, more=2)
        self._match, self._endings = readable(own.rules.Match, matches), endings
        self._ending, self._log = readable(own.rules.Ending, endings), logs[0].data

    def deal(self, table: Table) -> None:
        self._lineups[0] = [BOTS.index(s.kind) if s.kind in BOTS else HUMAN for s in table.seats]
        self._play_on(table.setup.deal, 1)
        self._catch_up(replace(table, status="playing", seq=table.seq + 1), [])

    def move(self, seat: int, move: Move) -> None:
        self._action[0] = action = self._actions[move]
        self._move()
        self._play_on(0, 0)
        self._catch_up(self.table, [self._numbers[action]])

    def _catch_up(self, table: Table, moves: list[int]) -> None:
        if self._match.is_over:
            result = as_json(self._conversion.result_of(self._endings[0], table.setup.seats))
            self.table = replace(table, status="finished", to_move=[], result=result)
        else:
            moves += self._log[: self._ending.moves]
            self.table = self._conversion.table_after(table, self._match, moves)


@lru_cache(maxsize=64)
def _keys(seed: str, seats: int) -> Array:
    labels = ("deal", "reshuffle", *(f"bot {seat}" for seat in range(seats)))
    return np.array([key(seed, label) for label in labels], np.uint64)


def warm_up_all(game: Game, kernel: Kernel) -> None:
    seats, spec = 4, GameSpec(game=game.id, players=())
    table = Draft.create(game, game_created(game, spec, [events.Seat(events.HUMAN)] * seats)).table
    view = local_view(table, 0) | {"options": as_json(table.setup.options)}
    evaluator, parts = kernel.evaluator, kernel.environment
    assert evaluator and parts
    kernel.choose("expert", view, table.setup.chance(""))
    kernel.transcribe(Deals(table.setup, np.zeros((1, seats), np.uint8)), True)
    evaluator.appraise(view)
    evaluator.chances(table)
    matches, masks = np.zeros(1, parts.match), np.zeros((1, len(parts.moves)), bool)
    parts.player_for(table.setup)(matches, np.full((1, seats), HUMAN, np.uint8), _ONLY_ROW, 0, 1)
    parts.observe_all(matches, 0, np.zeros(1, parts.observation), masks, *np.zeros((2, 1), int))
    parts.move(matches, _ONLY_ROW - 1)
    rewards, points = np.zeros((1, seats), np.float32), np.zeros((1, seats), np.int32)
    parts.settle(matches, np.zeros(1, bool), rewards, points)
