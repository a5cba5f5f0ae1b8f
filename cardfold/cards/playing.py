"""What is done with cards: taking them from a hand, passing them, and following suit."""

from collections.abc import Iterable, Sequence

from cardfold.cards.deck import Cards, Laid


def take(hands: tuple[Cards, ...], seat: int, cards: Iterable[str]) -> tuple[Cards, ...]:
    """The hands, once these cards have left that seat's."""
    changed, hand = list(hands), list(hands[seat])
    for card in cards:
        hand.remove(card)
    changed[seat] = tuple(hand)
    return tuple(changed)


def passed_on(passing: tuple[Cards, ...], places: int) -> tuple[Cards, ...]:
    """What each seat gets, if all pass so many places to the left."""
    return tuple(passing[(seat - places) % len(passing)] for seat in range(len(passing)))


def following(hand: Cards, trick: Sequence[Laid]) -> Sequence[str]:
    """The cards of the suit led, or if there are none, or nothing is led, all."""
    led = trick[0].card[-1] if trick else None
    return [card for card in hand if card[-1] == led] or hand


def void_suits(tricks: Iterable[Sequence[Laid]], seat: int) -> str:
    """Those that a seat has shown that it lacks, by not following them."""
    leads = ((trick[0].card[-1], laid) for trick in tricks for laid in trick if laid.seat == seat)
    return "".join(sorted({led for led, laid in leads if laid.card[-1] != led}))
