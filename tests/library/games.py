"""Games to try positions on: every kind of set-up, played at random in any order of seats."""

from random import Random

import cardfold
from tests.helpers import DECKS

DAYS, CHRISTMAS = "twelve_days", "twelve_days_of_christmas"


def any_layout(game, seats, rng):
    """From a single card each and the least stock, up to the whole deck."""
    cards = rng.sample(DECKS[game], len(DECKS[game]))
    most = rng.choice((1, 3, 12))
    hands = [[cards.pop() for _ in range(rng.randint(1, most))] for _ in range(seats)]
    fewest = seats if game == DAYS else 0
    stock = rng.choice((None, cards[:fewest], cards[: fewest + rng.randrange(12)], cards))
    return {"hands": hands, "stock": stock}


def any_setup(game, number):
    rng, seats = Random(number), 3 + number % 4
    options = {"unwon_gift": rng.choice(("carry_over", "discard"))}
    if game == CHRISTMAS:
        options = {"hand_size": rng.randint(1, 78 // seats), "draw_after_trick": rng.random() < 0.7}
    layout = any_layout(game, seats, rng) if number % 3 else None
    return {"players": seats, "seed": number, "deal": number, "options": options, "layout": layout}


def positions(position, rng):
    """This one, and each that follows to the end."""
    yield position
    while not position.finished:
        seat = rng.choice(position.to_move)
        yield (position := position.play(seat, rng.choice(position.legal_moves(seat))))


def any_positions(game, games):
    for number in range(games):
        yield from positions(cardfold.deal(game, **any_setup(game, number)), Random(number))
