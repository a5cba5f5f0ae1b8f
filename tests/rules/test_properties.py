"""Beyond the conformance suite: layouts, every move there is, no card lost, and the store."""

from collections import Counter
from itertools import chain, combinations_with_replacement
from random import Random

import pytest

from cardfold.conformance.samples import any_request
from cardfold.engine import IllegalMove
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import Seat
from cardfold.engine.replay import first_difference
from cardfold.engine.table import begin, evolve
from cardfold.engine.values import as_json
from cardfold.engine.views import show_record
from cardfold.games import GAMES
from service import keys
from service.games import commands
from service.settings import Settings
from service.storage import Store
from service.store.receipts import NO_RECEIPT
from tests.helpers import DECKS, loaded, replay_of

CASES = [(game, seats, n) for game in GAMES for seats in GAMES[game].seats for n in range(8)]
COMBINATIONS = {
    *(cards for size in (1, 2) for cards in combinations_with_replacement(range(1, 13), size)),
    *((value,) * size for value in range(1, 13) for size in range(3, 13)),
    *(tuple(range(low, high + 1)) for low in range(1, 13) for high in range(low, 13)),
    (1, 11, 12),
    (9, 10, 10),
    (9, 10, 12),
}
EVERY_MOVE = {
    "war": [{"type": "flip"}],
    "twelve_days": [{"type": t, "card": card} for t in ("give", "bid") for card in range(13)],
    "twelve_days_of_christmas": [{"type": "pass"}]
    + [{"type": "play", "cards": list(cards)} for cards in COMBINATIONS],
}


def any_body(game, seats, rng):
    options = any_request(GAMES[game], seats, rng).options
    deck = rng.sample(DECKS[game], 7 * seats)
    hands = [deck[seat : 5 * seats : seats][: rng.randint(1, 5)] for seat in range(seats)]
    extra = {"shuffle": True} if game == "war" else {"stock": deck[5 * seats :]}
    layout = rng.choice([None, None, {"hands": hands}, {"hands": hands} | extra])
    return loaded(game, seats, str(rng.random()), options=options, layout=layout)


def all_cards(game, state):
    match game:
        case "war":
            rest = chain(*state.pot, state.set_aside)
            return Counter(chain(*state.stacks, rest))
        case "twelve_days":
            rest = chain(state.discards, (card for card in state.laid if card is not None))
        case _:
            rest = (
                c for trick in (state.trick, *state.past_tricks) for p in trick for c in p.cards
            )
    return Counter(chain(*state.hands, state.stock, rest))


def accepted(table, seat, move):
    try:
        Draft(table).sent_move(seat, move)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize(("game", "seats", "n"), CASES)
@pytest.mark.slow
def test_random_play(store, game, seats, n):
    other = Store(Settings(store.url))
    rng = Random(f"{game} {seats} {n}")
    created = game_created(GAMES[game], any_body(game, seats, rng), [Seat("human")] * seats)
    stored = commands.create(store.log, "a" * 32, created, NO_RECEIPT)
    cards = all_cards(game, stored.table.state)
    assert created.layout or cards >= Counter(DECKS[game])

    for _ in range(3_000):
        if (table := stored.table).finished:
            break
        mover = rng.choice(table.to_move)
        for seat in {mover, rng.randrange(seats)}:
            allowed = [move for move in EVERY_MOVE[game] if accepted(table, seat, move)]
            assert sorted(allowed, key=str) == sorted(as_json(table.legal_moves(seat)), key=str)
        move = rng.choice(table.legal_moves(mover))
        stored = commands.act(
            store.log, stored, lambda draft, turn=(mover, move): draft.move(*turn)
        )
        if rng.random() < 0.5:  # another process, which is some moves behind
            assert other.log.load(stored.id) == stored
        assert store.log.load(stored.id) == stored

    table = stored.table
    assert table.finished
    log = list(store.log.events(table.game, stored.id, table.seq))
    folded = begin(table.game, log[0])
    for event in log[1:]:
        folded = evolve(folded, event)
        assert all_cards(game, folded.state) == cards
    assert folded == table
    store.redis.delete(keys.game(stored.id, "snapshot"))
    assert store.log.load(stored.id).table == table
    assert first_difference(table.game, log) is None

    replay = replay_of(loaded(**as_json(show_record(table, log))))
    assert list(replay.events())[-1].result == table.result
