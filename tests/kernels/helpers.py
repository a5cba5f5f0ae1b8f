"""What the tests of kernels and bots share."""

import numpy as np
import pytest

from cardfold import compiled
from cardfold.compiled.kernel import Deals, mask
from cardfold.engine import replace, with_seat
from cardfold.engine.draft import Draft
from cardfold.games import GAMES
from cardfold.simulation.played import figures_of
from tests.helpers import DECKS, loaded, move_once, play_out, replay_of

DAYS, CHRISTMAS = "twelve_days", "twelve_days_of_christmas"
each_game = pytest.mark.parametrize("game", [DAYS, CHRISTMAS])


def batch_of(body, lineups):
    game = GAMES[body.game]
    bots = [[game.bots.index(bot) for bot in lineup] for lineup in lineups]
    return Deals(game.set_up(body, body.deal), np.array(bots, np.uint8))


def kernel_of(game):
    return compiled.load(GAMES[game].kernel)


def evaluator_of(game):
    return kernel_of(game).evaluator


def whole_row(game, result):
    """A result as the kernel gives it, with nothing lost."""
    sets = {
        name: list(map(mask, result[name])) for name in ("gifts", "majorities") if name in result
    }
    return figures_of(GAMES[game], result) | sets


def simulate(body, lineups):
    """A row of figures for each lineup, from the body's deal on."""
    columns = kernel_of(body.game).play(batch_of(body, lineups))
    names = columns.keys() - {"moves"}
    return [{name: columns[name][row].tolist() for name in names} for row in range(len(lineups))]


def any_options(chance, game, seats):
    if game == DAYS:
        return {"unwon_gift": chance.choice(["carry_over", "discard"])}
    hand_size = chance.choice([1, 2, 12, 78 // seats, chance.randint(1, 78 // seats)])
    return {"hand_size": hand_size, "draw_after_trick": chance.random() < 0.6}


def any_layout(chance, game, seats):
    """From one card each to nearly all in one hand, with the least stock or the most."""
    deck = chance.sample(DECKS[game], len(DECKS[game]))
    least_stock = seats if game == DAYS else 0
    most = len(deck) - least_stock
    held = chance.choice([seats, most, chance.randint(seats, most)])
    cuts = chance.choice([range(1, seats), sorted(chance.sample(range(1, held), seats - 1))])
    hands = [deck[start:end] for start, end in zip([0, *cuts], [*cuts, held], strict=True)]
    chance.shuffle(hands)
    stock = chance.choice([None, least_stock, chance.randint(least_stock, len(deck) - held)])
    return {"hands": hands} | ({} if stock is None else {"stock": deck[held : held + stock]})


def assert_same_games(chance, game, lineups, laid_out):
    seats = len(lineups[0])
    first = chance.choice([0, chance.randrange(2**52), 2**53 - len(lineups)])
    facts = {"seed": f"equal {chance.random()}", "options": any_options(chance, game, seats)}
    facts["layout"] = any_layout(chance, game, seats) if laid_out else None
    rows = simulate(loaded(game, lineups[0], deal=first, **facts), lineups)
    for deal, (lineup, row) in enumerate(zip(lineups, rows, strict=True), first):
        body = loaded(game, lineup, deal=deal, **facts)
        assert row == whole_row(game, play_out(body).result), body


def turns_of(game, seats):
    """The table at the start of each turn of a game of greedy bots."""
    draft = Draft(replay_of(loaded(game, ["greedy"] * seats)).table)
    draft.deal_if_seated()
    while not draft.table.finished:
        yield draft.table
        for _ in draft.table.to_move:
            move_once(draft)


def with_hidden_cards_changed(table, seat, chance):
    state, others = table.state, [other for other in range(table.setup.seats) if other != seat]
    hidden = [*state.stock, *(card for other in others for card in state.hands[other])]
    chance.shuffle(hidden)
    hands = state.hands
    for other in others:
        hands = with_seat(hands, other, tuple(sorted(hidden.pop() for _ in hands[other])))
    return replace(table, state=replace(state, hands=hands, stock=tuple(hidden)))


def share_of_wins(game, bot, rival, seats, games, **options):
    """One bot among rivals, taking each seat in turn. A shared win is split."""
    lineups = [with_seat((rival,) * seats, deal % seats, bot) for deal in range(games)]
    rows = simulate(loaded(game, seats, "strength", options=options), lineups)
    winners = [row["winners"] for row in rows]
    return np.mean(
        [(won >> deal % seats & 1) / won.bit_count() for deal, won in enumerate(winners)]
    )
