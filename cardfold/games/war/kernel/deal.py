"""The deal, from the deck or from a layout. Games are shuffled ahead, one in each lane."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy import uint64

from cardfold.compiled.chance import GAMMA, key
from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.compiled.lanes import load, separate, store, where
from cardfold.engine import Setup
from cardfold.games.war.deck import RANK, whole_deck
from cardfold.games.war.kernel.chance import each_below, mix, stir
from cardfold.games.war.kernel.state import FRONT, PILE, SEATS, WIDTH, State, by_seat, copy_cards
from cardfold.games.war.schema import Layout, Options

HALVINGS = 5
GAMES = 2**HALVINGS  # that are shuffled together
GROUP = 8  # of which so many draw their numbers together
NUMBERS = np.arange(GAMES, dtype=uint64)

Rows = Annotated[Array, np.uint8, PILE * GAMES + WIDTH]  # one for each card, a column for each game


class Dealer:
    draws: Rows
    pile: Rows
    dealt: Rows
    hands: Rows  # which ends up transposed


class Deck(NamedTuple):
    """The cards, in piles that are shuffled apart: the whole deck, or each hand of a layout."""

    ranks: Array
    piles: Array  # where each starts in `ranks`, and where the last ends
    places: Array  # where each card of the shuffled piles goes, in a list of hand after hand
    hands: Array  # where each starts in that list, and where the last ends
    shuffled: bool
    first_deal: int
    key: Array
    pickup_key: Array


def deck_of(setup: Setup[Options, Layout]) -> Deck:
    if setup.layout:
        piles, shuffled = setup.layout.hands, setup.layout.shuffle
        shares = [len(pile) for pile in piles]
        places = np.arange(sum(shares))
    else:
        piles, shuffled = (whole_deck(setup.options.jokers),), True
        shares = [len(piles[0]) // setup.seats] * setup.seats
        places = np.arange(len(piles[0]))  # what is left over stays last, in no hand
        places[: sum(shares)] = places[: sum(shares)].reshape(setup.seats, -1).T.ravel()
    return Deck(
        ranks=np.array([RANK[card] for pile in piles for card in pile], np.uint8),
        piles=np.cumsum([0, *map(len, piles)]),
        places=places,
        hands=np.cumsum([0, *shares] + [0] * (SEATS - setup.seats), dtype=np.uint32),
        shuffled=shuffled,
        first_deal=setup.deal,
        key=key(setup.seed, "deal"),
        pickup_key=key(setup.seed, "pickup"),
    )


@inner
def deal(dealer: Dealer, deck: Deck, state: State, game: int) -> None:
    """Start a game in a free slot. The games must be asked for in order."""
    cards = len(deck.ranks) + len(deck.ranks) % 2  # even, so that the rows can be taken in pairs
    if game % GAMES == 0:
        for pile in range(len(deck.piles) - 1):
            _draw(dealer, deck, pile, deck.first_deal + game)
            _shuffle(dealer, deck, pile)
        _transpose(dealer, cards)
    first = game % GAMES * cards
    for seat in range(SEATS):
        start, end = deck.hands[seat], deck.hands[seat + 1]
        copy_cards(dealer.hands, first + start, state.cards, FRONT[seat], end - start)
    _reset(state, deck, game)


@inner
def _reset(state: State, deck: Deck, game: int) -> None:
    shares = load(deck.hands, 1, SEATS) - by_seat(deck.hands)
    store(state.top, 0, by_seat(FRONT))
    store(state.end, 0, by_seat(FRONT) + shares)
    store(state.wars_won, 0, shares * 0)
    offset = uint64(deck.first_deal + game) * GAMMA
    store(state.pickup_key, 0, mix(load(deck.pickup_key, 0, 4) + offset))
    state.game = game
    state.rounds = state.wars = state.next_review = 0


@inner
def _draw(dealer: Dealer, deck: Deck, pile: int, first_deal: int) -> None:
    """For each card of a pile, the one that it changes places with."""
    a, b, c, d = deck.key[0], deck.key[1], deck.key[2], deck.key[3]
    for first in range(0, GAMES, GROUP):
        deals = (load(NUMBERS, first, GROUP) + first_deal) * GAMMA
        generators = stir((mix(deals + a), mix(deals + b), mix(deals + c), mix(deals + d)), pile)
        for last in range(deck.piles[pile + 1] - deck.piles[pile] - 1, 0, -1):
            others, generators = each_below(generators, last + 1)
            store(dealer.draws, last * GAMES + first, others)


@inner
def _shuffle(dealer: Dealer, deck: Deck, pile: int) -> None:
    """A lane cannot reach for a card of its own choice, so all are offered every card in turn."""
    start, end = deck.piles[pile], deck.piles[pile + 1]
    zeros = load(dealer.pile, 0, GAMES) * 0
    for i in range(end - start):
        store(dealer.pile, i * GAMES, zeros + deck.ranks[start + i])
    for last in range(end - start - 1, -1, -1):
        distance = load(dealer.draws, last * GAMES, GAMES)
        given = taken = load(dealer.pile, last * GAMES, GAMES)
        for other in range(last if deck.shuffled else 0):
            offered, chosen = load(dealer.pile, other * GAMES, GAMES), distance == 0
            store(dealer.pile, other * GAMES, where(chosen, given, offered))
            taken, distance = where(chosen, offered, taken), distance - 1
        store(dealer.dealt, deck.places[start + last] * GAMES, taken)


@inner
def _transpose(dealer: Dealer, cards: int) -> None:
    """From `dealt` to `hands`. Each pass puts the even items first, which sorts by one bit more."""
    source, target, half = dealer.dealt, dealer.hands, cards * GAMES // 2
    for _ in range(HALVINGS):
        for i in range(0, half, GAMES):
            evens, odds = separate(load(source, 2 * i, GAMES), load(source, 2 * i + GAMES, GAMES))
            store(target, i, evens)
            store(target, half + i, odds)
        source, target = target, source
