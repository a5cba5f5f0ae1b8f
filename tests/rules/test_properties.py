"""What every game must hold to, under any options, players and layout."""

import json
from collections import Counter
from itertools import chain, combinations_with_replacement
from random import Random

import pytest

from schemas.games import GAMES
from schemas.problems import Problem
from service import commands
from service.api.openapi import json_schema
from service.games import RULES
from service.store import keys
from service.store.log import NO_RECEIPT
from service.table.draft import Draft, game_created
from service.table.replay import Replay, first_difference
from service.table.state import Seat, fold
from service.table.views import show_record
from tests.helpers import loaded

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


def any_value(option, rng):
    option = rng.choice(option.get("anyOf", [option]))
    if "maximum" in option:
        return rng.choice([option.get("default"), rng.randint(option["minimum"], 12)])
    return rng.choice(option.get("enum", [True, False]))


def any_body(game, seats, rng):
    known = json_schema(GAMES[game].options)["properties"]
    options = {name: any_value(option, rng) for name, option in known.items()}
    if "max_rounds" in options:
        options["max_rounds"] = rng.choice([5, 120])
    deck = rng.sample(RULES[game].DECK, 7 * seats)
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
        Draft(table).move(seat, move)
    except Problem:
        return False
    return True


@pytest.mark.parametrize(("game", "seats", "n"), CASES)
def test_random_play(store, game, seats, n):
    rng = Random(f"{game} {seats} {n}")
    created = game_created(any_body(game, seats, rng), [Seat("human")] * seats)
    stored = commands.create(store, "a" * 32, created, NO_RECEIPT)
    cards = all_cards(game, stored.table.state)
    assert created["layout"] or cards >= Counter(RULES[game].DECK)

    for _ in range(3_000):
        if (table := stored.table).finished:
            break
        mover = rng.choice(table.to_move)
        for seat in {mover, rng.randrange(seats)}:
            allowed = [move for move in EVERY_MOVE[game] if accepted(table, seat, move)]
            assert sorted(allowed, key=str) == sorted(table.legal_moves(seat), key=str)
        move = rng.choice(table.legal_moves(mover))
        stored = commands.act(store, stored, lambda draft, turn=(mover, move): draft.move(*turn))
        assert store.log.load(stored.id) == stored

    table = stored.table
    assert table.finished
    log, folded = list(store.log.events(stored.id, table.seq)), None
    for event in log:
        folded = fold([event], folded)
        assert folded.seq == 1 or all_cards(game, folded.state) == cards
    assert folded == table
    store.redis.delete(keys.game(stored.id, "snapshot"))
    assert store.log.load(stored.id).table == table
    assert first_difference(log) is None

    replay = Replay(loaded(**json.loads(json.dumps(show_record(table, log)))))
    assert list(replay.events())[-1]["result"] == table.result
