"""Playing a range of deals: all at once on the game's kernel, or else move by move."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import NamedTuple

import msgspec
import numpy as np

from cardfold import compiled
from cardfold.compiled.kernel import Array, Deals, FastForward
from cardfold.engine import Game, Json
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import Seat
from cardfold.engine.play import Playable
from cardfold.engine.play import play as play_on
from cardfold.engine.specs import PlayerSpec, SimulationSpec
from cardfold.engine.table import begin
from cardfold.engine.views import local_view, show_record
from cardfold.games import GAMES
from cardfold.players import built_in
from cardfold.players.channel import Stopped
from cardfold.players.faults import BotReport, Policy, Supervised, as_seated, supervising
from cardfold.players.function import Choose
from cardfold.players.names import is_own
from cardfold.simulation.played import FORFEITS, PAYOFFS, Played, figures_of
from cardfold.simulation.summary import seating

Seating = Callable[[range], Array]  # for each of some deals and each seat, an entrant

KINDS = {PAYOFFS: float, FORFEITS: bool}  # any other figure is a whole number

_lines = msgspec.json.Encoder().encode_lines


class Plan(NamedTuple):
    """Who plays which deals. A simulation, a comparison and a league differ in their seatings."""

    spec: SimulationSpec  # of whose players only the number counts
    entrants: Sequence[PlayerSpec]
    seatings: Sequence[Seating | None]  # each deal is played once with each. None is in order
    policy: Policy = Policy()
    files: Collection[str] = ()  # `records`, `decisions`
    functions: Mapping[int, Choose] = {}  # the entrants that play in the caller's process

    @staticmethod
    def of(spec: SimulationSpec, functions: Mapping[int, Choose] = {}) -> "Plan":
        seatings = [partial(shuffled, spec) if spec.shuffle_seats else None]
        return Plan(spec, spec.players, seatings, functions=functions)

    @property
    def game(self) -> Game:
        return GAMES[self.spec.game]

    @property
    def fits_a_kernel(self) -> bool:
        has_own = any(is_own(entrant.kind) for entrant in self.entrants)
        return bool(self.game.kernel) and not has_own and not self.files


class Chunk(msgspec.Struct):
    """An unbroken range of deals. It falls short of those asked for if the run has to end."""

    games: int = 0
    played: list[Played] = []  # with each seating
    lines: dict[str, bytearray] = {}  # for each of the plan's files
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
        self._fast_forward: FastForward | None = None  # over the built-in bots' moves
        is_fast = own and self.game.kernel and not plan.files
        if is_fast and (start := compiled.load(str(self.game.kernel)).fast_forward):
            self._fast_forward = start(self.game.set_up(plan.spec, 0))

    def play(self, deals: range, retired: Collection[int] = ()) -> Chunk:
        seatings = [seating(deals) if seating else None for seating in self.plan.seatings]
        if self.plan.fits_a_kernel:
            return Chunk(len(deals), [self._on_kernel(deals, rows) for rows in seatings])
        if self._failure:
            return Chunk(error=self._failure)
        chunk = Chunk(lines={name: bytearray() for name in self.plan.files})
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

    def _on_kernel(self, deals: range, lineups: Array | None) -> Played:
        game, setup = self.game, self.game.set_up(self.plan.spec, deals.start)
        assert game.kernel
        kinds = np.array([game.bots.index(one.kind) for one in self.plan.entrants], np.uint8)
        bots = np.tile(kinds, (len(deals), 1)) if lineups is None else kinds[lineups]
        figures = compiled.load(game.kernel).play(Deals(setup, bots))
        return Played(game.id, deals.start, setup.seats, figures, lineups)

    def _play_deal(self, deal: int, lineup: Sequence[int], chunk: Chunk) -> Json:
        """Its row of `Played.figures`."""
        draft, decisions = self._deal(deal, lineup), []
        for table, seat, move in play_on(draft, [self.players[entrant] for entrant in lineup]):
            if self.stop.is_set():
                raise Stopped
            if "decisions" in chunk.lines:
                who = {"deal": deal, "seat": seat, "bot": self.plan.entrants[lineup[seat]].kind}
                decisions.append(who | {"view": local_view(table, seat), "move": move})
        row = figures_of(self.game, result := draft.table.result or {})
        if self.game.has_own_payoffs:
            row[PAYOFFS] = self.game.payoffs_at(result, len(lineup))
        if "records" in chunk.lines and isinstance(draft, Draft):
            chunk.lines["records"] += _lines([show_record(draft.table, draft.events)])
        if decisions:
            chunk.lines["decisions"] += _lines(one | {"result": result} for one in decisions)
        forfeits = [n in self.own and self.own[n].end_game(deal) for n in lineup]
        return row | {FORFEITS: forfeits} if self.plan.policy.is_contest else row

    def _deal(self, deal: int, lineup: Sequence[int]) -> Playable:
        if self.stop.is_set():
            raise Stopped
        seats = [self.seats[entrant] for entrant in lineup]
        created = game_created(self.game, self.plan.spec, seats, deal=deal)
        if self._fast_forward:
            self._fast_forward.deal(begin(self.game, created))
            return self._fast_forward
        draft = Draft.create(self.game, created)
        draft.is_recorded = "records" in self.plan.files
        return draft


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
