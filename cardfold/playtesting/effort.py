"""How much to play, and with which bot. It is reckoned in moves, so a seed fixes a report."""

from collections.abc import Sequence
from statistics import mean
from threading import Event
from typing import NamedTuple

from cardfold.engine import Game, limits, replace
from cardfold.engine.events import RANDOM, SEARCH
from cardfold.engine.specs import SimulationSpec
from cardfold.players.playouts import MOST_MOVES as LONGEST_PLAYOUT
from cardfold.playtesting.scribes import MOMENTS, PLAYOUTS, Choices, Watched
from cardfold.simulation.chunks import Plan, Referee

# Costs are in moves of a playout, of which two cores make this many in about a minute.
BUDGET = 13_000_000
WATCHED_MOVE, OWN_BOTS_MOVE, LISTED_MOVES = 4, 240, 60  # the last: how many cost as much as a move
LONGEST_GAME = 200_000
EFFORTS = (256, 128, 64, 32, 16, 8)  # playouts for a move
ENOUGH_GAMES, FEWEST_GAMES, MOST_GAMES, MOST_FOLLOWED = 120, 10, 10_000, 1_000


class Effort(NamedTuple):
    bot: str
    games: int
    followed: int  # of those, in how many the lead is
    most_moves: int


class Pilot(NamedTuple):
    """What a few random games have shown."""

    seats: int
    moves: float
    decisions: float  # moves with a choice
    move_cost: float
    most_moves: int
    longest: int
    ends: bool

    @property
    def playout(self) -> float:
        return (min(self.moves / 2, LONGEST_PLAYOUT) + 5) * self.move_cost

    def cost(self, bot: str) -> float:
        """Of a game among equals, and of the pair of games that measures skill."""
        effort = bot.partition(":")[2]
        thought = int(effort) * self.playout if effort else OWN_BOTS_MOVE * (bot != RANDOM)
        watching = (10 + self.moves) * self.move_cost * WATCHED_MOVE
        return watching + self.decisions * thought * (1 + 1 / self.seats)


def efforts_for(game: Game, specs: Sequence[SimulationSpec], is_sized: bool) -> list[Effort]:
    """All variants get the same bot, or their differences might be its own."""
    pilots, budget = list(map(_pilot, specs)), BUDGET / len(specs)
    bot, efforts = _good_bot(game, pilots, budget), []
    for spec, pilot in zip(specs, pilots, strict=True):
        fitting = min(max(int(0.8 * budget / pilot.cost(bot)), FEWEST_GAMES), MOST_GAMES)
        games = spec.games if is_sized else fitting
        games = games if pilot.ends else min(games, FEWEST_GAMES)
        followed = int(
            0.2 * budget * max(1, games / fitting) / (MOMENTS * PLAYOUTS * pilot.playout)
        )
        # Bots that think may stall where chance does not, and each of their moves is dear.
        most_moves = min(pilot.most_moves, 20 * pilot.longest + 100) if bot != RANDOM else 0
        followed = min(followed, MOST_FOLLOWED) * (pilot.ends and pilot.seats > 1)
        efforts.append(Effort(bot, games, followed, most_moves or pilot.most_moves))
    return efforts


def _good_bot(game: Game, pilots: Sequence[Pilot], budget: float) -> str:
    def fits(bot: str, games: int) -> bool:
        return all(games * pilot.cost(bot) <= budget for pilot in pilots)

    if not game.choices or not all(pilot.ends for pilot in pilots):
        return RANDOM
    if game.can_imagine and "expert" not in game.bots:
        bots = [f"{SEARCH}:{effort}" for effort in EFFORTS]
        if fits(bots[-1], FEWEST_GAMES):
            return next((bot for bot in bots if fits(bot, ENOUGH_GAMES)), bots[-1])
    return next((bot for bot in reversed(game.bots) if bot != RANDOM), RANDOM)


def _pilot(spec: SimulationSpec) -> Pilot:
    most_moves = min(limits.MOVES, max(200, int(LONGEST_GAME / _move_cost(_play(spec, 3, 100)))))
    games = _play(spec, 4, most_moves)
    if any(game.payoffs for game in games):
        games = _play(spec, 24, most_moves)
    return Pilot(
        len(spec.players),
        mean(game.moves for game in games),
        mean(game.moves - game.forced for game in games),
        _move_cost(games),
        most_moves,
        max(game.moves for game in games),
        ends=2 * sum(game.payoffs is not None for game in games) > len(games),
    )


def _move_cost(games: Sequence[Watched]) -> float:
    listed, moves = sum(game.choices for game in games), sum(game.moves for game in games)
    return 1 + listed / max(1, moves) / LISTED_MOVES


def _play(spec: SimulationSpec, games: int, most_moves: int) -> list[Watched]:
    plan = Plan.of(replace(spec, seed="pilot"))._replace(
        scribes={"": Choices}, most_moves=most_moves
    )
    chunk = Referee(plan, {}, Event()).play(range(games))
    if chunk.error:
        raise chunk.error
    return chunk.notes[""]
