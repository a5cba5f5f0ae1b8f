"""A match for the kernel, from a seat's view or from a table on the plain rules."""

from collections.abc import Sequence

from cardfold.compiled.hands import pack
from cardfold.compiled.kernel import mask
from cardfold.compiled.records import blank
from cardfold.engine import Json
from cardfold.engine.table import Table
from cardfold.engine.values import as_json
from cardfold.games.twelve_days import imagining
from cardfold.games.twelve_days.deck import DECK
from cardfold.games.twelve_days.kernel.games import Match, carries_over
from cardfold.games.twelve_days.kernel.observation import remember


def match_from_view(view: Json) -> Match:
    """What the seat cannot see is made up, so this is only good for what it observes."""
    shown, seat = view["state"], view["seat"]
    sizes, laid = shown["hand_sizes"], shown["laid"]
    has_laid = [view["status"] == "playing" and s not in view["to_move"] for s in range(len(sizes))]
    hands = [DECK[: size + extra] for size, extra in zip(sizes, has_laid, strict=True)]
    hands[seat] = (*shown["hand"], *(() if laid is None else (laid,)))
    exchanges = [[0] * len(sizes) for _ in shown["gave"]]
    for given, gave, got in zip(exchanges, shown["gave"], shown["got"], strict=True):
        given[seat], given[seat - 1] = gave, got
    return _match(shown, view["options"]["unwon_gift"], hands, exchanges)


def match_from_table(table: Table) -> Match:
    """As this turn began: a card that has been laid is back in its hand.

    The stock is sorted.
    """
    plain, shown = table.state, as_json(table.game.show(table.state, None))
    hands = [
        hand if laid is None else (*hand, laid)
        for hand, laid in zip(plain.hands, plain.laid, strict=True)
    ]
    match = _match(shown, table.setup.options.unwon_gift, hands, plain.exchanges)
    match.state.stock[: len(plain.stock)] = sorted(plain.stock)
    return match


def _match(
    shown: Json, unwon_gift: str, hands: Sequence[Sequence[int]], exchanges: Sequence[Sequence[int]]
) -> Match:
    match, seats = blank(Match), len(hands)
    state, memory = match.state, match.memory
    state.seats, state.carries_over = seats, carries_over(unwon_gift)
    turns = [*exchanges, *(auction["bids"] for auction in shown["auctions"])]
    turns[::2], turns[1::2] = turns[: len(exchanges)], turns[len(exchanges) :]
    laid = state.laid
    for state.turn, laid[:seats] in enumerate(turns, 1):
        remember(memory, state)
    state.turn = len(turns) + 1
    state.hands[:seats] = [pack(hand) for hand in hands]
    state.gifts[:seats] = [mask(gifts) for gifts in shown["gifts"]]
    state.on_offer, state.discards = mask(shown["on_offer"]), pack(shown["discards"])
    state.bottom, state.reshuffles = shown["stock_size"], shown["reshuffles"]
    state.reshuffled = last_reshuffled(shown)
    return match


def last_reshuffled(shown: Json) -> int:
    bids = [tuple(auction["bids"]) for auction in shown["auctions"]]
    return pack(imagining.last_reshuffled(shown["stock_size"], shown["discards"], bids))
