"""The kernel of 12 Days of Christmas: between the service's JSON and the compiled code."""

from collections.abc import Sequence

import numpy as np

from schemas.outcomes import OUTCOMES
from service.games.rules import Json, Move, Setup
from service.games.twelve_days_of_christmas import DECK
from workers.kernels.chance import Array
from workers.kernels.dealing import dealer_for
from workers.kernels.guessing import read, words_of
from workers.kernels.hands import VALUES, pack, unpack
from workers.kernels.kernel import Batch, Figures, common_figures
from workers.kernels.records import blank
from workers.kernels.twelve_days_of_christmas.games import WHOLE_DECK, Game, greedy_move, play_games
from workers.kernels.twelve_days_of_christmas.search import Mind, Sight, search
from workers.kernels.twelve_days_of_christmas.table import Trick

DISTRIBUTIONS = SEAT_DISTRIBUTIONS = ()
CSV_COLUMNS = ("cards_left",)


def play(batch: Batch) -> Figures:
    turns, cards_left = _play(batch)
    return {
        "outcome": np.full(len(turns), OUTCOMES.index("won")),
        "winners": (cards_left == 0) @ (1 << np.arange(batch.setup.seats)),
        "rounds": (turns - 1) // batch.setup.seats + 1,
        "cards_left": cards_left,
    }


def decisions(batch: Batch) -> int:
    """How many moves the batch's games have in all, forced passes included."""
    return int(_play(batch)[0].sum())


def _play(batch: Batch) -> tuple[Array, Array]:
    """Each game's number of turns, and the cards that each seat has left."""
    setup, bots = batch.setup, np.ascontiguousarray(batch.bots)
    game = blank(Game)
    game.dealer = dealer_for(setup, DECK, setup.options["hand_size"])
    game.table.seats, game.table.draws = setup.seats, setup.options["draw_after_trick"]
    turns, cards_left = np.empty(len(bots), np.int32), np.empty(bots.shape, np.int32)
    play_games(game, bots, turns, cards_left)
    return turns, cards_left


def figures(result: Json) -> dict[str, int | list[int]]:
    return {
        **common_figures(result),
        "cards_left": result["cards_left"],
    }


def choose(bot: str, view: Json, generator: Sequence[int]) -> Move:
    if bot == "greedy":
        cards = greedy_move(pack(view["state"]["hand"]), _trick(view["state"]), blank(Mind))
    else:
        cards = search(_sight(view), blank(Mind), words_of(generator))
    return {"type": "play", "cards": unpack(cards)} if cards else {"type": "pass"}


def warm_up() -> None:
    setup = Setup("twelve_days_of_christmas", 3, "", 0, {"hand_size": 1, "draw_after_trick": False})
    play(Batch(setup, np.zeros((1, setup.seats), np.uint8)))
    greedy_move(0, blank(Trick), blank(Mind))
    search(blank(Sight), blank(Mind), words_of([0] * 4))


def _sight(view: Json) -> Sight:
    state, sight = view["state"], blank(Sight)
    plays = [play for trick in (*state["past_tricks"], state["trick"]) for play in trick]
    read(sight.known, view, WHOLE_DECK - sum(pack(play["cards"]) for play in plays))
    sight.draws, sight.trick = view["options"]["draw_after_trick"], _trick(state)
    return sight


def _trick(state: Json) -> Trick:
    trick, plays = blank(Trick), [play for play in state["trick"] if play["cards"]]
    trick.to_come, trick.lowest = len(state["hand_sizes"]) - len(state["trick"]), VALUES
    if plays:
        best = min(plays, key=lambda play: play["cards"][0])
        trick.lead = pack(plays[0]["cards"])
        trick.lowest, trick.winner = best["cards"][0], best["seat"]
    return trick
