"""Guessing where the cards are that a seat cannot see."""

from cardfold.compiled.chance import Words, shuffle
from cardfold.compiled.hands import VALUES, Holdings, count, gather, lay_out, one, size
from cardfold.compiled.jit import inner


@inner
def guess(world: Holdings, seat: int, unseen: int, stock_within: int, generator: Words) -> Words:
    """Deal the unseen cards at random: the stock, then the other hands. Only their sizes are kept.

    `stock_within` are cards that the stock is known to be part of.
    """
    hands, stock, stock_size = world.hands, world.stock, world.bottom - world.top
    world.top, world.bottom = 0, stock_size
    candidates = 0
    for value in range(VALUES):
        candidates += one(value) * min(count(unseen, value), count(stock_within, value))
    generator = shuffle(stock, lay_out(candidates, stock), generator)
    rest = stock[stock_size:]
    if candidates != unseen:
        generator = shuffle(rest, lay_out(unseen - gather(stock[:stock_size]), rest), generator)
    for other in range(world.seats):
        if other != seat:
            held = size(hands[other])
            hands[other], rest = gather(rest[:held]), rest[held:]
    return generator
