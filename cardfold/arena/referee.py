"""Playing a range of deals move by move: for users' bots, without a kernel, or to write down."""

from collections.abc import Callable, Collection, Mapping, Sequence
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec import Struct

from cardfold import compiled
from cardfold.arena.channel import Stopped
from cardfold.arena.guest import Fault, Guest, Policy, as_seated, move_of
from cardfold.engine import Json
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import Seat
from cardfold.engine.table import begin
from cardfold.engine.views import local_view, show_record
from cardfold.games import GAMES
from cardfold.simulation.chunks import Lineups, Played, from_results

if TYPE_CHECKING:
    from cardfold.compiled.skipping import Skipping

_lines = msgspec.json.Encoder().encode_lines

Seating = Callable[[int, int], Lineups | None]  # for so many games, from a first deal on


class Plan(NamedTuple):
    request: Json  # of a simulation, of whose players only the number counts
    entrants: Sequence[Json]
    seatings: Sequence[Seating]  # each deal is played once with each
    policy: Policy = Policy()
    files: Collection[str] = ()  # `records`, `decisions`


class Conduct(Struct):
    """Of a user's bot."""

    moves: int = 0
    seconds: float = 0
    faults: list[Fault] = []
    retired_in: int | None = None  # a deal


class Chunk(Struct):
    """An unbroken range of deals. It falls short of those asked for if the run has to end."""

    games: int = 0
    played: list[Played] = []  # with each seating
    lines: dict[str, bytearray] = {}  # for each of the plan's files
    conduct: dict[int, Conduct] = {}  # by entrant
    error: Exception | None = None


class Referee:
    def __init__(self, plan: Plan, guests: Mapping[int, Guest], stop: Event) -> None:
        self.plan, self.guests, self.stop = plan, guests, stop
        self.game = GAMES[plan.request["game"]]
        self.seats = [Seat(player["kind"], player["name"]) for player in as_seated(plan.entrants)]
        kernel = self.game.kernel and not plan.files and compiled.load(self.game.kernel)
        self.skipping: Skipping | None = None
        if skipping := getattr(kernel, "skipping", None):
            self.skipping = skipping(self.game.set_up(plan.request, 0))

    def play(self, first_deal: int, games: int, retired: Collection[int]) -> Chunk:
        for entrant in retired:
            self.guests[entrant].retire()
        chunk = Chunk(lines={name: bytearray() for name in self.plan.files})
        seatings = [seating(first_deal, games) for seating in self.plan.seatings]
        in_order = range(len(self.plan.request["players"]))
        results: list[list[Mapping[str, Any]]] = []
        try:
            while len(results) < games and not self.stop.is_set():
                row = len(results)
                lineups = (in_order if rows is None else rows[row].tolist() for rows in seatings)
                results.append([self._play(first_deal + row, one, chunk) for one in lineups])
        except Stopped:
            pass
        except Exception as error:
            chunk.error = error
        chunk.games = done = len(results)
        chunk.played = [
            from_results(self.plan.request, first_deal, own, None if rows is None else rows[:done])
            for rows, own in zip(seatings, zip(*results, strict=True), strict=False)
        ]
        return chunk

    def _play(self, deal: int, lineup: Sequence[int], chunk: Chunk) -> Mapping[str, Any]:
        guests = {seat: self.guests[n] for seat, n in enumerate(lineup) if n in self.guests}
        for guest in guests.values():
            guest.begin_game()
        draft, decisions = self._deal(deal, lineup), []
        while (table := draft.table).result is None:
            if self.stop.is_set():
                raise Stopped
            seat = table.to_move[0]
            move = move_of(table, seat, guests)
            if "decisions" in chunk.lines:
                who = {"deal": deal, "seat": seat, "bot": self.plan.entrants[lineup[seat]]["kind"]}
                decisions.append(who | {"view": local_view(table, seat), "move": move})
            draft.move(seat, move)
        if "records" in chunk.lines and isinstance(draft, Draft):
            chunk.lines["records"] += _lines([show_record(table, draft.events)])
        if decisions:
            chunk.lines["decisions"] += _lines(one | {"result": table.result} for one in decisions)
        for seat, guest in guests.items():
            guest.end_game()
            _note(chunk.conduct.setdefault(lineup[seat], Conduct()), guest, deal)
        return table.result

    def _deal(self, deal: int, lineup: Sequence[int]) -> "Draft | Skipping":
        seats = [self.seats[entrant] for entrant in lineup]
        created = game_created(self.game, self.plan.request | {"deal": deal}, seats)
        if self.skipping:
            self.skipping.deal(begin(self.game, created))
            return self.skipping
        return Draft.create(self.game, created)


def _note(conduct: Conduct, guest: Guest, deal: int) -> None:
    conduct.moves += guest.moves
    conduct.seconds += guest.seconds
    conduct.faults += guest.faults
    if guest.retired and conduct.retired_in is None:
        conduct.retired_in = deal
