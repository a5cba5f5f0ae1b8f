"""The last stage, for 12 Days of Christmas: the reader learns what rivals hold from how they play.

It must pick the true hand from among random ones of the same size.
"""

from pathlib import Path

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from cardfold.compiled.hands import VALUES, count, lay_out, one, size
from cardfold.compiled.network import Workspace
from cardfold.compiled.observing import Small
from cardfold.compiled.records import blanks
from cardfold.envs.parts import Array
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.inference import (
    MARKS,
    SHAPES,
    TRAITS,
    marks_of,
    shapes_of,
)
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.tells import describe_rival
from training.encoding import Encoder, Sets
from training.model import Model, save
from training.optimiser import Optimiser
from training.policy import REPORTS, trained
from training.recipes import RECIPES
from training.selfplay import draw
from training.tables import Tables, against, matches

TURNS, RATE = 700, 6e-3
MINIBATCHES = 4  # in a turn
HANDS = 24  # the true one, and then random ones
SHARPNESS = 2  # `expert` does not always make the policy's best move, and nor do people
CARDS = len(DECK)


class Question:
    """What does the rival at this place hold?"""

    seen: Observation
    place: Small


def train(game: str, folder: Path) -> None:
    if game != GAME.id:
        return
    recipe, others = RECIPES[game], [against("greedy", seats) for seats in (3, 4, 4, 4, 5, 6)]
    tables = Tables(game, recipe.self_play + recipe.sparring + others, "reader")
    policy = trained(game, folder, tables).policy
    encode = Encoder(numba.njit(_describe), blanks(Question, 1).dtype, _questions(tables))
    student, losses = Optimiser(Model(*encode.widths, outputs=TRAITS)), []
    for turn in range(TURNS):
        questions = _questions(tables)
        states, rate = tables.states, RATE * min(1, 1.5 * (1 - turn / TURNS))
        for rows in np.array_split(torch.randperm(len(questions)).numpy(), MINIBATCHES):
            traits = _traits_of_hands(tables, states[rows], questions[rows, -1])
            student.descend(loss := _loss(student.model, encode(questions[rows]), traits), rate)
            losses.append(loss.item())
        with torch.no_grad():
            scores = policy(tables.of_moves(tables.joined("observations")))
        tables.step(draw((SHARPNESS * scores).softmax(1)).numpy())
        if (turn + 1) % (TURNS // REPORTS) == 0:
            print(f"{game}: play tells {np.log(HANDS) - np.mean(losses):.2f} nats", flush=True)
            losses.clear()
    save(student.model, folder / "reader.npz", *encode.used)


def _describe(question: Question, work: Workspace) -> None:
    describe_rival(question.seen, question.place, work)


def _questions(tables: Tables) -> Array:
    """As rows of bytes, each about a rival that is chosen by chance."""
    rivals = tables.is_seated.sum(axis=1) - 1
    places = 1 + (torch.rand(len(rivals)).numpy() * rivals).astype(np.int8)
    return np.column_stack([tables.joined("observations"), places])


def _loss(model: Model, sets: Sets, traits: Tensor) -> Tensor:
    costs = pad(model.outputs(sets).reshape(len(traits), -1), (TRAITS, TRAITS))  # values 0 and 13
    of_hands = costs.gather(1, traits.flatten(1)).reshape(traits.shape).sum(2)
    return -(-of_hands).log_softmax(1)[:, 0].mean()


def _traits_of_hands(tables: Tables, states: Array, places: Array) -> Tensor:
    """For each hand, which of its rival's costs it has."""
    traits = np.empty((len(places), HANDS, VALUES - 1 + MARKS), np.int64)
    records = np.frombuffer(states, matches(tables.batches[0]).dtype["state"])
    _list_all(records, places, int(torch.randint(1 << 30, ())), traits)
    return torch.from_numpy(traits)


def _list_traits(states: Array, places: Array, seed: int, traits: Array) -> None:
    np.random.seed(seed)
    unseen = np.empty(CARDS, np.uint8)
    for row, state in enumerate(states):
        hand = state.hands[(state.seat + places[row]) % state.seats]
        hidden = state.hands[: state.seats].sum() - state.hands[state.seat]
        for card in state.stock[state.top : state.bottom]:
            hidden += one(card)
        cards, held = lay_out(hidden, unseen), size(hand)
        for own in traits[row]:
            for mark, value in enumerate(marks_of(hand)):
                own[mark] = value * TRAITS + SHAPES + mark
            for value in range(1, VALUES):
                own[MARKS + value - 1] = value * TRAITS + count(shapes_of(hand), value)
            hand = 0
            for dealt in range(held):
                other = np.random.randint(dealt, cards)
                unseen[dealt], unseen[other] = unseen[other], unseen[dealt]
                hand += one(unseen[dealt])


_list_all = numba.njit(_list_traits)
