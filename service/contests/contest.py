"""A contest, as a fold over its events, and what may be asked of one."""

import hashlib
import hmac
from typing import Literal

from cardfold.engine import Event, Json, Problem, Table, Value, replace
from cardfold.engine.draft import game_created
from cardfold.engine.events import HUMAN, GameCreated, Seat
from cardfold.engine.specs import GameSpec
from cardfold.engine.words import look_of, quote
from cardfold.games import GAMES
from schemas.limits import ENTRANTS


class Terms(Value):
    name: str
    game: str
    seats: int
    options: Json
    move_seconds: int
    bank_seconds: int
    games: int | None  # a ladder has no end
    at_once: int
    house: tuple[str, ...]
    listed: bool


class Entrant(Value):
    name: str
    player: str | None = None
    bot: str | None = None  # if it is the house's
    at_once: int | None = None  # if it wants fewer games at a time than the terms give


class Founded(Event):
    terms: Terms
    secret: str  # which the ids and seeds of its games follow from
    owner_hash: str
    code_hash: str


class Entered(Event):
    player: str
    name: str


class PaceSet(Event):
    player: str
    at_once: int


class Started(Event):
    pass


class Closed(Event):
    pass


class Seated(Event):
    number: int
    lineup: tuple[int, ...]  # for each seat, a place among the entrants


class Counted(Event):
    number: int
    game_id: str
    lineup: tuple[int, ...]
    winners: tuple[int, ...]
    payoffs: tuple[float, ...]  # as the game pays them, forfeits aside
    forfeits: tuple[int, ...]
    faults: tuple[int, ...]


class Voided(Event):
    """A game whose rules have failed, or that is damaged. Another takes its place."""

    number: int
    lineup: tuple[int, ...]


class Finished(Event):
    pass


AnyEvent = Founded | Entered | PaceSet | Started | Closed | Seated | Counted | Voided | Finished


class Contest(Value):
    founded: Founded
    entrants: tuple[Entrant, ...]
    status: Literal["open", "running", "finished"] = "open"
    is_closed: bool = False
    seated: int = 0
    done: int = 0
    voided: int = 0
    in_progress: tuple[Seated, ...] = ()

    @property
    def terms(self) -> Terms:
        return self.founded.terms

    @property
    def to_seat(self) -> int | None:
        """How many more games it may have. None is any number."""
        if self.is_closed or self.status != "running":
            return 0
        return self.terms.games and self.terms.games - self.done - len(self.in_progress)

    def entrant(self, player: str) -> Entrant | None:
        return next((one for one in self.entrants if one.player == player), None)

    def games_at_once(self, entrant: Entrant) -> int:
        most = self.terms.at_once
        return most if entrant.at_once is None else min(most, entrant.at_once)

    def game_id(self, seated: Seated) -> str:
        return self._derive("id", seated)

    def first_event(self, contest_id: str, seated: Seated) -> GameCreated:
        terms, seed = self.terms, self._derive("seed", seated)
        entrants = (self.entrants[number] for number in seated.lineup)
        return game_created(
            GAMES[terms.game],
            GameSpec(game=terms.game, players=(), seed=seed, options=terms.options),
            [Seat(one.bot or HUMAN, one.name, player=one.player) for one in entrants],
            commitment=hashlib.sha256(seed.encode()).hexdigest(),
            move_seconds=terms.move_seconds,
            bank_seconds=terms.bank_seconds,
            allow_autoplay=False,
            contest=contest_id,
        )

    def _derive(self, purpose: str, seated: Seated) -> str:
        """With the time, as a restored store may give a number to another table."""
        text = f"{purpose} {seated.number} {seated.at}"
        return hmac.digest(self.founded.secret.encode(), text.encode(), "sha256").hex()[:32]


def evolve(contest: Contest | None, event: AnyEvent) -> Contest:
    if isinstance(event, Founded):
        return Contest(event, _house(event.terms.house))
    assert contest
    match event:
        case Entered(player, name):
            return replace(contest, entrants=(*contest.entrants, Entrant(name, player)))
        case PaceSet(player, at_once):
            paced = (
                replace(e, at_once=at_once) if e.player == player else e for e in contest.entrants
            )
            return replace(contest, entrants=tuple(paced))
        case Started():
            return replace(contest, status="running")
        case Closed():
            return replace(contest, is_closed=True)
        case Seated():
            return replace(
                contest, seated=event.number + 1, in_progress=(*contest.in_progress, event)
            )
        case Counted() | Voided():
            rest = tuple(one for one in contest.in_progress if one.number != event.number)
            assert len(rest) < len(contest.in_progress), "No game is counted twice."
            done = contest.done + isinstance(event, Counted)
            return replace(
                contest, in_progress=rest, done=done, voided=contest.seated - done - len(rest)
            )
        case Finished():
            return replace(contest, status="finished")


def _house(bots: tuple[str, ...]) -> tuple[Entrant, ...]:
    copies = (bots[: n + 1].count(bot) for n, bot in enumerate(bots))
    names = (bot if n == 1 else f"{bot} {n}" for bot, n in zip(bots, copies, strict=True))
    return tuple(Entrant(name, bot=bot) for name, bot in zip(names, bots, strict=True))


def enter(contest: Contest, player: str, name: str, at_once: int | None) -> list[AnyEvent]:
    known, pace = contest.entrant(player), list[AnyEvent]()
    so_far = contest.games_at_once(known or Entrant(name))
    if at_once is not None and min(at_once, contest.terms.at_once) != so_far:
        pace.append(PaceSet(player, at_once))
    if known:
        return pace if contest.status != "finished" else []
    if contest.is_closed or contest.status == "finished":
        raise Problem("contest_over", "This contest takes no more entrants.")
    if look_of(name) in (look_of(entrant.name) for entrant in contest.entrants):
        raise Problem("name_taken", f"This contest has an entrant called {quote(name)} already.")
    if len(contest.entrants) - len(contest.terms.house) >= ENTRANTS:
        raise Problem("limit_reached", f"A contest takes at most {ENTRANTS:,} entrants.")
    return [Entered(player, name), *pace]


def start(contest: Contest) -> list[AnyEvent]:
    if contest.status == "finished":
        raise Problem("contest_over", "This contest has ended.")
    return [Started()] if contest.status == "open" else []


def close(contest: Contest) -> list[AnyEvent]:
    """If it has had games, a worker finishes it, with the final ratings."""
    if contest.is_closed or contest.status == "finished":
        return []
    return [Closed()] if contest.in_progress or contest.done else [Closed(), Finished()]


def counted(number: int, game_id: str, lineup: tuple[int, ...], table: Table) -> Counted:
    result = table.result or {}
    paid = tuple(result["winners"]), tuple(table.game.payoffs_at(result, len(lineup)))
    return Counted(number, game_id, lineup, *paid, tuple(table.forfeits), tuple(table.faults))
