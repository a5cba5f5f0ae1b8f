"""Playing a range of deals, in the quickest of three ways that will do.

The kernel plays all at once if it has every bot. Beside users' bots it fast-forwards over its own
bots' moves, unless a scribe must see those. Otherwise the plain rules make every move.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np

from cardfold import compiled
from cardfold.compiled.kernel import Array, Deals, FastForward
from cardfold.engine import Game, Json, Table, Unusable
from cardfold.engine.draft import Draft, Sketch, game_created
from cardfold.engine.events import GameCreated, Seat
from cardfold.engine.play import Playable
from cardfold.engine.play import play as play_on
from cardfold.engine.specs import PlayerSpec, SimulationSpec
from cardfold.engine.table import begin
from cardfold.engine.views import show_record
from cardfold.games import GAMES
from cardfold.players import built_in
from cardfold.players.channel import Stopped
from cardfold.players.faults import BotReport, Policy, Supervised, as_seated, supervising
from cardfold.players.function import Choose
from cardfold.players.names import is_own
from cardfold.simulation.played import FORFEITS, PAYOFFS, Played, figures_of
from cardfold.simulation.scribes import Record, Scribe
from cardfold.simulation.summary import seating

Seating = Callable[[range], Array]  # for each of some deals and each seat, an entrant

MOST_MOVES, MOVES_IN_A_ROUND = 1_000_000, 100  # after which a game is taken to have no end
KINDS = {PAYOFFS: float, FORFEITS: bool}  # any other figure is a whole number


class Plan(NamedTuple):
    """Who plays which deals. A simulation, a comparison and a league differ in their seatings."""

    spec: SimulationSpec  # its players give the number of seats, and `entrants` who plays
    entrants: Sequence[PlayerSpec]
    seatings: Sequence[Seating | None]  # each deal is played once with each. None is in order
    policy: Policy = Policy()
    scribes: Mapping[str, type[Scribe]] = {}  # by the name that their notes go under
    functions: Mapping[int, Choose] = {}  # the entrants that play in the caller's process
    most_moves: int | None = None  # at which a game is cut short. Then only scribes tell of games

    @staticmethod
    def of(spec: SimulationSpec, functions: Mapping[int, Choose] = {}) -> "Plan":
        seatings = [partial(shuffled, spec) if spec.shuffle_seats else None]
        return Plan(spec, spec.players, seatings, functions=functions)

    @property
    def game(self) -> Game:
        return GAMES[self.spec.game]

    @property
    def longest_game(self) -> int:
        rounds: int = self.spec.options[self.game.round_limit] if self.game.round_limit else 0
        return MOST_MOVES + MOVES_IN_A_ROUND * rounds

    @property
    def fits_a_kernel(self) -> bool:
        game = self.game
        has_bots = all(entrant.kind in game.bots for entrant in self.entrants)
        has_scribes = all(scribe.reads_transcripts(game) for scribe in self.scribes.values())
        return bool(game.kernel) and has_bots and has_scribes

    def fast_forward(self) -> FastForward | None:
        game, kinds = self.game, [entrant.kind for entrant in self.entrants]
        has_the_others = all(is_own(kind) or kind in game.bots for kind in kinds)
        if self.scribes or not (game.kernel and any(map(is_own, kinds)) and has_the_others):
            return None
        start = compiled.load(game.kernel).fast_forward
        return start(game.set_up(self.spec, 0)) if start else None


class Chunk(msgspec.Struct):
    """An unbroken range of deals. It falls short of those asked for if the run has to end."""

    games: int = 0
    played: list[Played] = []  # with each seating
    notes: dict[str, list[Any]] = {}  # of each of the plan's scribes, in order
    reports: dict[int, BotReport] = {}  # by entrant
    error: Exception | None = None


class Referee:
    """Plays a plan's deals, a chunk at a time. `own` are the users' bots among its entrants."""

    def __init__(self, plan: Plan, own: Mapping[int, Supervised], stop: Event) -> None:
        self.plan, self.game, self.own, self.stop = plan, plan.game, own, stop
        self.seats = [Seat(one.kind, one.name) for one in map(as_seated, plan.entrants)]
        self.players = [own.get(n) or built_in(one.kind) for n, one in enumerate(plan.entrants)]
        self._to_load = list(own.values()) if plan.policy.is_contest else []
        self._failure: Exception | None = None  # after which it plays no more
        self._fast_forward, self._names = plan.fast_forward(), [one.kind for one in plan.entrants]

    def play(self, deals: range, retired: Collection[int] = ()) -> Chunk:
        seatings = [seating(deals) if seating else None for seating in self.plan.seatings]
        chunk = Chunk(notes={name: [] for name in self.plan.scribes})
        if self.plan.fits_a_kernel:
            chunk.games = len(deals)
            chunk.played = [self._on_kernel(deals, lineups, chunk) for lineups in seatings]
            return chunk
        if self._failure:
            return Chunk(error=self._failure)
        seats, games = len(self.plan.spec.players), list[list[Json]]()
        try:
            while self._to_load:
                self._to_load.pop(0).load()
            for entrant in retired:
                self.own[entrant].retire()
            for row, deal in enumerate(deals):
                tables = (range(seats) if one is None else one[row].tolist() for one in seatings)
                games.append([self._play_deal(deal, lineup, chunk) for lineup in tables])
        except Stopped:
            pass
        except Exception as error:
            chunk.error = self._failure = error
        chunk.games = len(games)
        for entrant, bot in self.own.items():
            chunk.reports[entrant], bot.report = bot.report, BotReport()
        for lineups, rows in zip(seatings, zip(*games, strict=True), strict=False):
            figures = {n: np.array([row[n] for row in rows], KINDS.get(n, int)) for n in rows[0]}
            players = None if lineups is None else lineups[: chunk.games]
            chunk.played.append(Played(self.game.id, deals.start, seats, figures, players))
        return chunk

    def _on_kernel(self, deals: range, lineups: Array | None, chunk: Chunk) -> Played:
        game, setup = self.game, self.game.set_up(self.plan.spec, deals.start)
        kernel, scribes = compiled.load(str(game.kernel)), self.plan.scribes
        kinds = np.array([game.bots.index(one.kind) for one in self.plan.entrants], np.uint8)
        asked = Deals(setup, np.tile(kinds, (len(deals), 1)) if lineups is None else kinds[lineups])
        if not scribes:
            return Played(game.id, deals.start, setup.seats, kernel.play(asked), lineups)
        full = kernel.transcribe(asked, any(one.needs_observations for one in scribes.values()))
        played = Played(game.id, deals.start, setup.seats, full.figures, lineups)
        for name, scribe in scribes.items():
            chunk.notes[name].append(scribe.note_all(full, played, self._blank_record))
        return played

    def _blank_record(self, lineup: Sequence[int]) -> Json:
        return show_record(begin(self.game, self._first_event(0, lineup)), ())

    def _play_deal(self, deal: int, lineup: Sequence[int], chunk: Chunk) -> Json:
        """Its row of `Played.figures`."""
        game = self._deal(deal, lineup)
        scribes = {name: kind(lineup, self._names) for name, kind in self.plan.scribes.items()}
        turns = play_on(game, [self.players[entrant] for entrant in lineup])
        for turn in islice(turns, self.plan.most_moves or self.plan.longest_game):
            if self.stop.is_set():
                raise Stopped
            for scribe in scribes.values():
                scribe.see(*turn)
        row = {} if self.plan.most_moves else self._row(game.table)
        notes = {name: scribe.note(cast(Draft, game)) for name, scribe in scribes.items()}
        for name, note in notes.items():
            chunk.notes[name].append(note)
        forfeits = [n in self.own and self.own[n].end_game(deal) for n in lineup]
        return row | {FORFEITS: forfeits} if self.plan.policy.is_contest else row

    def _row(self, table: Table) -> Json:
        if not (result := table.result):
            deal, most = table.setup.deal, self.plan.longest_game
            raise Unusable(f"Deal {deal} of {self.game.name} has not ended after {most:,} moves.")
        row = figures_of(self.game, result)
        if self.game.has_own_payoffs:
            row[PAYOFFS] = self.game.payoffs_at(result, table.setup.seats)
        return row

    def _first_event(self, deal: int, lineup: Sequence[int]) -> GameCreated:
        seats = [self.seats[entrant] for entrant in lineup]
        return game_created(self.game, self.plan.spec, seats, deal=deal)

    def _deal(self, deal: int, lineup: Sequence[int]) -> Playable:
        if self.stop.is_set():
            raise Stopped
        created = self._first_event(deal, lineup)
        if self._fast_forward:
            self._fast_forward.deal(begin(self.game, created))
            return self._fast_forward
        draft = Draft.create(self.game, created)
        draft.is_recorded = Record in self.plan.scribes.values()
        return draft if draft.is_recorded else Sketch(draft.table)


@contextmanager
def refereeing(plan: Plan, stop: Event) -> Iterator[Referee]:
    """With the users' bots, whose processes end with it."""
    with supervising(plan.game, plan.entrants, plan.policy, stop, plan.functions) as own:
        yield Referee(plan, own, stop)


def play(spec: SimulationSpec, first_deal: int, games: int) -> Played:
    """One chunk among built-in bots, as a worker plays it. No user's bot is ever loaded."""
    chunk = Referee(Plan.of(spec), {}, Event()).play(range(first_deal, first_deal + games))
    if chunk.error:
        raise chunk.error
    return chunk.played[0]


def warm_up(game: Game) -> None:
    """So that a first compilation is not taken for the games' pace."""
    if game.kernel:
        compiled.load(game.kernel)
        compiled.load_seating()


def shuffled(spec: SimulationSpec, deals: range, first_entrant: int = 0) -> Array:
    if not GAMES[spec.game].kernel:  # then nothing else needs the compiler
        return np.array([[first_entrant + n for n in seating(spec, deal)] for deal in deals])
    seatings = compiled.load_seating()(spec.seed or "", deals.start, len(deals), len(spec.players))
    return np.asarray(seatings + first_entrant)
