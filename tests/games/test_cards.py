"""The kit, and the examples on it."""

import re
from collections import Counter
from random import Random

import pytest

import cardfold
from benchmarks import any_game
from cardfold import IllegalMove
from cardfold.cards.unseen import Gap, deal_unseen
from cardfold.engine import Generator
from tests.helpers import ROOT
from tests.helpers import cardfold as command
from tests.library.games import positions

HEARTS, EIGHTS = (ROOT / "examples" / f"{name}.py" for name in ("hearts", "crazy_eights"))


def test_hearts_is_short():
    assert len(HEARTS.read_text().splitlines()) < 150


def test_hearts_plays_as_a_loop_written_for_it_alone(monkeypatch):
    monkeypatch.setattr(any_game, "GAMES", 300)
    points = any_game.on_the_kit()
    assert points == any_game.the_same_games() and {sum(game) for game in points} == {26, 78}


@pytest.mark.parametrize(("file", "seats"), [(HEARTS, 4), (EIGHTS, 3)])
def test_no_view_or_event_shows_a_card_that_its_seat_has_not_seen(file, seats):
    for position in positions(cardfold.deal(file, players=seats, seed=1), Random(1)):
        if position.finished:
            break
        state = position._table.state
        hidden = {card for hand in state.hands[1:] for card in hand} | set(
            getattr(state, "stock", ())
        )
        for seat, known in ((0, getattr(state, "gave", [()])[0]), (None, ())):
            shown = str(position.view(seat)) + (str(position.events(0)) if seat == 0 else "")
            assert hidden & set(re.findall(r"'(\w+)'", shown)) <= set(known)


def test_an_imagined_deal_keeps_what_the_play_has_given_away():
    position = list(positions(cardfold.deal(HEARTS, players=4, seed=2), Random(2)))[36]
    real = position._table.state
    lacks = [cardfold.cards.void_suits(real.tricks, seat) for seat in range(4)]
    worlds = [cardfold.imagine(position.view(0), seed)._table.state for seed in range(50)]
    assert any(lacks[1:]) and len({world.hands for world in worlds}) > 40
    for world in worlds:
        assert sorted(sum(world.hands, ())) == sorted(sum(real.hands, ()))
        assert not any(card[-1] in lacks[seat] for seat in range(4) for card in world.hands[seat])
        assert set(real.gave[0]) & set(real.hands[1]) <= set(world.hands[1])


@pytest.mark.parametrize("seed", range(40))
def test_any_deal_that_exists_is_found(seed):
    rng, cards = Random(seed), list(map(str, range(12)))
    real = [cards[n::4] for n in range(4)]
    gaps = [Gap(3, {c for c in cards if c not in pile and rng.random() < 0.8}) for pile in real]
    dealt = deal_unseen(cards, gaps, Generator("", seed, "", 0))
    assert sorted(card for pile in dealt for card in pile) == sorted(cards)
    assert all(
        len(pile) == 3 and not set(pile) & gap.ruled_out
        for pile, gap in zip(dealt, gaps, strict=True)
    )


def test_unseen_cards_fall_evenly():
    gaps = [Gap(1, {"a"}), Gap(1), Gap(2)]
    deals = (deal_unseen("abcd", gaps, Generator("", n, "", 0)) for n in range(3_600))
    counts = Counter(str(deal) for deal in deals)
    assert len(counts) == 18 and 140 < min(counts.values()) < max(counts.values()) < 260


def test_cards_are_read_as_people_type_them():
    position = cardfold.deal(HEARTS, players=4, seed=1)
    three = position.legal_moves(0)[-1]["cards"]
    typed = [card.lower().translate(str.maketrans("cdhs", "♣♦♥♠")) for card in reversed(three)]
    assert position.play(0, {"type": "pass", "cards": typed}) == position.play(
        0, position.legal_moves(0)[-1]
    )
    for cards in ([three[0]] * 3, three[:2], [*three[:2], 7], [*three[:2], "\ud800"]):
        with pytest.raises(IllegalMove):
            position.play(0, {"type": "pass", "cards": cards})


@pytest.mark.slow
@pytest.mark.parametrize("file", [HEARTS, EIGHTS])
def test_the_examples_conform(file):
    assert command("check", file, "--games", 8).exit_code == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        (EIGHTS, "turns: Public[int]", "turns: int", "Say who sees the state's `turns`"),
        (EIGHTS, "(*state.discards, card)", "(card,)", "lies in no pile"),
        (HEARTS, "if other != seat for card", "if other == seat for card", "ruled out"),
        (
            EIGHTS,
            "    def to_move(self, state: State) -> list[int]:\n",
            "    def imagine(self, setup, view):\n        return self.last\n\n"
            "    def to_move(self, state):\n        self.last = state\n",
            "FAILED  What is imagined does not depend",
        ),
    ],
)
@pytest.mark.slow
def test_slips_are_found(tmp_path, file, old, new, told):
    assert old in file.read_text()
    (tmp_path / "game.py").write_text(file.read_text().replace(old, new))
    ran = command("check", tmp_path / "game.py", "--games", 3)
    assert (ran.exit_code, told in ran.output) == (1, True)


def test_the_manuals_game_conforms_and_its_sealed_bids_are_drawn_anew(tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/cards.md").read_text(), re.DOTALL)[1]
    (file := tmp_path / "game.py").write_text(source)
    assert command("check", file, "--games", 6).exit_code == 0
    position = cardfold.deal(file, players=3, seed=1).play(0, {"type": "guess", "rank": 1})
    assert position.view(1)["state"]["guesses"] == ["?", None, None]
    worlds = (cardfold.imagine(position.view(1), seed).view(0) for seed in range(30))
    assert {world["state"]["guesses"][0] for world in worlds} == {1, 2, 3}
