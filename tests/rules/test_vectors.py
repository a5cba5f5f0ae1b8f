"""Right answers from a separate implementation of the rules."""

import pytest

from cardfold.engine.chance import Generator, swaps_a_pair
from cardfold.engine.draft import Draft
from cardfold.engine.values import as_json
from tests.helpers import loaded, play_out, replay_of, vectors


@pytest.mark.parametrize("case", vectors("chance"))
def test_chance(case):
    source = case["seed"], case["deal"], case["label"], case["step"]
    generator = Generator(*source)
    assert [f"{generator.word():016x}" for _ in range(4)] == case["words"]
    assert Generator(*source).shuffled(range(10)) == case["shuffled_0_to_9"]


@pytest.mark.parametrize("case", vectors("war"))
def test_war(case):
    assert play_out(loaded(**{"seed": None} | case["game"])).result == case["result"]


@pytest.mark.parametrize("case", vectors("twelve_days") + vectors("twelve_days_of_christmas"))
def test_games_with_choices(case):
    draft, counts = Draft(replay_of(loaded(**{"seed": None} | case["game"])).table), []
    draft.deal_if_seated()
    for move in case["moves"]:
        counts.append(len(draft.table.legal_moves(move["seat"])))
        draft.move(move["seat"], draft.table.game.move_from(move))
    assert as_json(draft.events[0])["hands"] == case["dealt"]
    assert counts == case["legal_counts"]
    assert draft.table.result == case["result"]


def test_the_short_cut_for_two_cards_is_the_shuffle():
    sources = [("seed", deal, "pickup", step) for deal in (0, 2**53 - 1) for step in range(200)]
    swapped = [Generator(*source).shuffled("ab") == ["b", "a"] for source in sources]
    assert [swaps_a_pair(*source) for source in sources] == swapped
