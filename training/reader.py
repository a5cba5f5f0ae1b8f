"""The last stage, for 12 Days of Christmas: the reader learns what rivals hold from how they play.

It must pick the true hand from among random ones of the same size, and tell `greedy` from the rest.
"""

from pathlib import Path

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from cardfold.compiled.halving import MAX_MOVES
from cardfold.compiled.hands import VALUES, count, lay_out, one, size
from cardfold.compiled.kernel import Array
from cardfold.compiled.network import Workspace
from cardfold.compiled.observing import Small
from cardfold.compiled.records import blanks
from cardfold.games.twelve_days_of_christmas import GAME
from cardfold.games.twelve_days_of_christmas.deck import DECK
from cardfold.games.twelve_days_of_christmas.kernel.combinations import list_moves
from cardfold.games.twelve_days_of_christmas.kernel.inference import (
    HABIT,
    MARKS,
    SHAPES,
    TRAITS,
    marks_of,
    shapes_of,
)
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation
from cardfold.games.twelve_days_of_christmas.kernel.shrewd import shrewd
from cardfold.games.twelve_days_of_christmas.kernel.tells import describe_rival
from training.encoding import Encoder
from training.model import Model, save
from training.optimiser import Optimiser
from training.policy import REPORTS, trained
from training.recipes import RECIPES
from training.selfplay import draw
from training.tables import MIMIC, Tables, against, matches

TURNS, RATE = 520, 6e-3
MINIBATCHES = 5  # in a turn
HANDS = 24  # the true one, and then random ones
SHARPNESS = 2  # `expert` does not always make the policy's best move, and nor do people
CARDS = len(DECK)
RIVALS = [  # beside those of the recipe
    *(against("greedy", seats) for seats in (3, 4, 4, 4, 5, 6)),
    *(against(MIMIC, seats) for seats in (3, 4, 4, 4, 4, 4, 4, 4, 5, 6)),
]


class Question:
    """What does the rival at this place hold?"""

    seen: Observation
    place: Small


def train(game: str, folder: Path) -> None:
    if game != GAME.id:
        return
    tables = Tables(game, RECIPES[game].self_play + RECIPES[game].sparring + RIVALS, "reader")
    policy = trained(game, folder, tables).policy
    encode = Encoder(numba.njit(_describe), blanks(Question, 1).dtype, _questions(tables)[0])
    student, losses = Optimiser(Model(*encode.widths, outputs=HABIT + 1)), []
    for turn in range(TURNS):
        (questions, is_greedy), states = _questions(tables), _states(tables)
        for rows in np.array_split(torch.randperm(len(questions)).numpy(), MINIBATCHES):
            outputs = student.model.outputs(encode(questions[rows])).view(len(rows), VALUES - 1, -1)
            of_hands = _loss(outputs[..., :HABIT], _traits_of(states[rows], questions[rows, -1]))
            of_habits = binary_cross_entropy_with_logits(
                outputs[..., HABIT].mean(1), is_greedy[rows]
            )
            student.descend(of_hands + of_habits, RATE * min(1, 1.5 * (1 - turn / TURNS)))
            losses.append((of_hands.item(), of_habits.item()))
        tables.step(_moves(tables, policy))
        if (turn + 1) % (TURNS // REPORTS) == 0:
            hands, habits = np.mean(losses, axis=0)
            print(f"{game}: the reader's loss is {hands:.2f} on hands, {habits:.2f} on habits")
            losses.clear()
    save(student.model, folder / "reader.npz", *encode.used)


def _states(tables: Tables) -> Array:
    return np.frombuffer(tables.states, matches(tables.batches[0]).dtype["state"])


def _moves(tables: Tables, policy: Model) -> Array:
    """A mimic mostly goes by `search`'s rules of thumb, since `search` itself is too slow."""
    with torch.no_grad():
        scores = policy(tables.of_moves(tables.joined("observations")))
    places: Array = draw((SHARPNESS * scores).softmax(1)).numpy()
    is_mimic = tables.mimics[np.arange(len(places)), tables.joined("seats")]
    is_shrewd = is_mimic & (torch.rand(len(places)) < 0.75).numpy()
    _choose_all(_states(tables), np.flatnonzero(is_shrewd), places)
    return places


def _choose_shrewdly(states: Array, rows: Array, places: Array) -> None:
    moves = np.empty(MAX_MOVES, np.int64)
    for row in rows:
        state = states[row]
        cards = shrewd(state, moves)
        listed = list_moves(state.hands[state.seat], state.trick.lead, moves, True)
        places[row] = np.argmax(moves[:listed] == cards)


def _describe(question: Question, work: Workspace) -> None:
    describe_rival(question.seen, question.place, work)


def _questions(tables: Tables) -> tuple[Array, Tensor]:
    """As rows of bytes, each about a rival that is chosen by chance; and whether it is `greedy`."""
    seats = tables.is_seated.sum(axis=1)
    places = 1 + (torch.rand(len(seats)).numpy() * (seats - 1)).astype(np.int8)
    rivals = tables.players[np.arange(len(seats)), (tables.joined("seats") + places) % seats]
    questions = np.column_stack([tables.joined("observations"), places])
    return questions, torch.from_numpy(rivals == "greedy").float()


def _loss(outputs: Tensor, traits: Tensor) -> Tensor:
    costs = pad(outputs.flatten(1), (TRAITS, TRAITS))  # values 0 and 13
    of_hands = costs.gather(1, traits.flatten(1)).reshape(traits.shape).sum(2)
    return -(-of_hands).log_softmax(1)[:, 0].mean()


def _traits_of(states: Array, places: Array) -> Tensor:
    """For each hand, which of its rival's costs it has."""
    traits = np.empty((len(places), HANDS, VALUES - 1 + MARKS), np.int64)
    _list_all(states, places, int(torch.randint(1 << 30, ())), traits)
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
            shapes = shapes_of(hand)
            for value in range(1, VALUES):
                own[MARKS + value - 1] = value * TRAITS + count(shapes, value)
            hand = 0
            for dealt in range(held):
                other = np.random.randint(dealt, cards)
                unseen[dealt], unseen[other] = unseen[other], unseen[dealt]
                hand += one(unseen[dealt])


_choose_all, _list_all = numba.njit(_choose_shrewdly), numba.njit(_list_traits)
