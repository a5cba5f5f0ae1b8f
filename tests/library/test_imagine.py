"""`imagine` keeps all that a view tells, and takes nothing else."""

import copy
from collections import Counter
from random import Random

import numpy as np
import pytest

import cardfold
from cardfold import InvalidInput
from cardfold.engine import replace
from cardfold.games.twelve_days import TwelveDays
from tests.games.small import BlindNoughts
from tests.helpers import DECKS, ROOT
from tests.library.games import CHRISTMAS, DAYS, any_positions, positions

BOTH = pytest.mark.parametrize("game", [DAYS, CHRISTMAS])


def worlds(game, games):
    """Each real position with a view of it, by any seat or a spectator, and a world from that."""
    rng = Random(0)
    for real in any_positions(game, games):
        view = real.view(rng.choice([None, *range(len(real.view()["players"]))]))
        yield real, view, cardfold.imagine(view, rng)


def cards_of(position):
    state = position._table.state
    played = [turn.cards for t in getattr(state, "past_tricks", ()) for turn in t]
    played += [turn.cards for turn in getattr(state, "trick", ())]
    laid = [card for card in getattr(state, "laid", ()) if card is not None]
    piles = [*state.hands, state.stock, getattr(state, "discards", ()), laid, *played]
    return Counter(card for pile in piles for card in pile)


@BOTH
def test_a_world_shows_the_same_and_has_the_decks_cards(game):
    for real, view, world in worlds(game, 12):
        assert world.view(view["seat"]) == view | {"seed": None, "layout": None}
        assert cards_of(world) <= Counter(DECKS[game])
        assert cards_of(world).total() == cards_of(real).total()


@BOTH
def test_a_world_can_be_imagined_from_and_played_on(game):
    rng = Random(1)
    for _, view, world in list(worlds(game, 9))[::17]:
        for later in list(positions(world, rng))[::9]:
            seat = rng.randrange(len(view["players"]))
            assert cardfold.imagine(later.view(seat), rng).view(seat) == later.view(seat)


def test_the_card_just_given_and_a_reshuffled_stock_are_kept():
    checked = Counter()
    for real, view, world in worlds(DAYS, 12):
        state, seat, shown = world._table.state, view["seat"], view["state"]
        if seat is not None and shown["gave"]:
            left, card = (seat + 1) % len(state.hands), shown["gave"][-1]
            if shown["phase"] == "bid" or shown["auctions"][-1]["bids"][left] != card:
                assert card in (*state.hands[left], state.laid[left])
                checked[shown["phase"]] += 1
        if shown["reshuffles"]:
            *_, reshuffled = (Counter(e["cards"]) for e in real.events() if "size" in e)
            assert Counter(state.stock) <= reshuffled <= cards_of(world)
            checked["stock"] += bool(state.stock)
    assert min(checked[what] for what in ("give", "bid", "stock")) > 50


@BOTH
def test_each_unseen_card_is_as_likely_in_each_place(game):
    view, rng = cardfold.deal(game, players=3, seed=1).view(0), Random(0)
    states = [cardfold.imagine(view, rng)._table.state for _ in range(600)]
    unseen = [*(Counter(DECKS[game]) - Counter(view["state"]["hand"])).elements()]
    for cards in ([s.hands[1] for s in states], [s.hands[2] for s in states]):
        assert np.mean(cards) == pytest.approx(np.mean(unseen), abs=0.12)
    assert np.mean([s.stock[0] for s in states]) == pytest.approx(np.mean(unseen), abs=0.4)


@pytest.mark.parametrize("rng", [Random, np.random.default_rng, np.random.RandomState, int, str])
def test_the_rng_fixes_the_cards_and_all_later_chance(rng):
    view = cardfold.deal(DAYS, players=6, seed=1).view(0)
    one, same, other = (cardfold.imagine(view, rng(n)).play_out(["random"] * 6) for n in (1, 1, 2))
    assert one == same != other


def test_a_world_has_no_history():
    world = cardfold.imagine(cardfold.deal(DAYS, players=3).view(0), Random(0))
    for position in (world, list(positions(world, Random(0)))[-1]):
        for ask in (position.events, position.record):
            with pytest.raises(InvalidInput, match="no history"):
                ask()


class ShortAndPlain(TwelveDays):
    """Five days, without the two cards of value 0."""

    id, name = "short", "Short"

    def deal(self, setup):
        dealt = super().deal(setup)
        hands = tuple(tuple(filter(None, hand)) for hand in dealt.hands)
        return replace(dealt, days=5, hands=hands, stock=tuple(filter(None, dealt.stock)))


def test_a_house_rule_inherits_it():
    for game, days in ((ROOT / "examples/high_bids.py", 12), (ShortAndPlain(), 5)):
        real = list(positions(cardfold.deal(game, players=3, seed=1), Random(0)))[7]
        world = cardfold.imagine(real.view(1), Random(0))
        *_, end = positions(world, Random(0))
        assert (cards_of(world), end.result["rounds"]) == (cards_of(real), days)
        assert end.view()["game"] == real.view()["game"] != DAYS


def test_views_of_the_service(api):
    waiting = api.call("POST", "/v1/games", {"game": DAYS, "players": ["open"] * 3}).json
    with pytest.raises(InvalidInput, match="before the cards are dealt"):
        cardfold.imagine(waiting, Random(0))
    *_, end = positions(cardfold.deal(DAYS, players=3, seed=1), Random(0))
    path = f"/v1/games/{api.call('POST', '/v1/games', end.record()).json['id']}/replay"
    seen, opened = (api.call("GET", f"{path}?at=4{seat}").json for seat in ("&seat=1", ""))
    assert cardfold.imagine(seen, Random(0)).view(1)["state"] == seen["state"]
    assert cardfold.imagine(opened, 0).view(2)["state"]["hand"] == opened["state"]["hands"][2]
    with pytest.raises(InvalidInput, match="between two events"):
        cardfold.imagine(api.call("GET", f"{path}?at=5&seat=1").json, Random(0))


def test_what_cannot_be_imagined_is_named():
    for game in ("war", BlindNoughts()):
        with pytest.raises(InvalidInput, match="has no `imagine`"):
            cardfold.imagine(cardfold.deal(game, players=2).view(0), Random(0))
    view = cardfold.deal(DAYS, players=3).view(0)
    with pytest.raises(InvalidInput, match="no view"):
        cardfold.imagine(view["state"], Random(0))
    with pytest.raises(InvalidInput, match="`rng` must be"):
        cardfold.imagine(view, None)


def places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from places(part)


@BOTH
@pytest.mark.usefixtures("compiled")
def test_a_damaged_view_is_refused_or_else_plays_out(game):
    rng, refused = Random(0), 0
    views = [position.view(1) for position in any_positions(game, 4)]
    for view in map(copy.deepcopy, rng.choices(views, k=500)):
        holder, key = rng.choice([*places(view)])
        holder[key] = rng.choice([None, -1, 0, 1, 2, 13, 99, 10**20, "x", [], [[]], {}])
        try:
            world = cardfold.imagine(view, rng)
        except InvalidInput:
            refused += 1
        else:
            assert world.play_out(["random"] * len(view["players"]))["winners"]
    assert 200 < refused < 500


def test_turns_out_of_order_are_refused():
    position = cardfold.deal(CHRISTMAS, players=3, seed=1)
    for _ in range(8):
        position = position.play(seat := position.to_move[0], position.legal_moves(seat)[0])
    for trick, turn in [(0, 0), (0, 2), (1, 0), (1, 1), (2, 1)]:
        view = position.view(1)
        moved = [*view["state"]["past_tricks"], view["state"]["trick"]][trick][turn]
        moved["seat"] = (moved["seat"] + 1) % 3
        with pytest.raises(InvalidInput, match="out of order"):
            cardfold.imagine(view, 1)
