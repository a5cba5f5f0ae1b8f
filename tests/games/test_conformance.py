"""Every game conforms, and the suite fails for each way in which a game can be wrong."""

import pytest

from cardfold.games import BUILT_IN
from tests.helpers import EXAMPLE_GAMES, ROOT, cardfold

GOOFSPIEL = (ROOT / "examples/goofspiel.py").read_text()


@pytest.fixture(autouse=True)
def _only_slow_tests_start_processes(request, monkeypatch):
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("cardfold.conformance.elsewhere.HASH_SEEDS", ())


def changed(folder, old, new):
    assert GOOFSPIEL.count(old) == 1
    (file := folder / "game.py").write_text(GOOFSPIEL.replace(old, new))
    return file


@pytest.mark.parametrize("game", [*(game.id for game in BUILT_IN), *EXAMPLE_GAMES.split(", ")])
@pytest.mark.slow
def test_every_game_conforms(game):
    checked = cardfold("check", game, "--games", 12)
    assert (checked.exit_code, checked.stdout.split()[-1]) == (0, "conforms."), checked.stdout


@pytest.mark.parametrize(
    ("old", "new", "claim", "cause"),
    [
        ("if move.card not in state.hands[seat]:", "if False:", "Other moves", "unlisted"),
        ("not in state.hands[seat]:", "== 7 or move.card not in state.hands[seat]:", "Games", "7"),
        ("return Bid(self.card)", "return Bid(1)", "Listed moves", "must be a MoveEvent"),
        ("le=max(CARDS)", "le=12", "Listed moves", "from 1 to 12"),
        ("prizes=state.prizes[1:]", "prizes=state.prizes", "Games end", "no legal move"),
        ("if state.prize and bid is None]", "if False]", "Games end", "is stuck"),
        ("prize=prize, prizes=state.prizes[1:]", "prize=None", "Games end", "in a loop"),
        ('tuple(setup.chance("deal").shuffled(CARDS))', "list(CARDS)", "The fold", "read back"),
        (
            'setup.chance("deal").shuffled(CARDS)',
            "__import__('random').sample(CARDS, 13)",
            "Records replay",
            "event 2 is",
        ),
        ('"scores": state.scores,\n', '"scores": "none",\n', "Views", "does not fit View"),
        ('"cards_left": state.hands,', '"cards_left": (), "more": 1,', "Views", "not declare"),
        ('"won" if winners', '"victory" if winners', "Views", "`outcomes` lacks victory"),
        ("Dealt | PrizeShown |", "Dealt |", "The fold", "lacks the event PrizeShown"),
        ("prizes=prizes)", "prizes=list(prizes))", "The fold", "State.prizes is ["),
        (", per_seat=True", "", "Views", "figure score"),
    ],
)
def test_a_fault_is_found(tmp_path, old, new, claim, cause):
    checked = cardfold("check", changed(tmp_path, old, new), "--games", 2)
    assert checked.exit_code == 1
    assert cause in checked.stdout.partition(f"FAILED  {claim}")[2], checked.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("GAME =", "GAME =", None),
        ('= shown["bid"]', '= shown["bid"] and 1', "`bid` comes out as 1"),
        ('seat not in view["to_move"]', "False", "`to_move` comes out as"),
        ('if view["seat"] is not None', "if True", "KeyError: 'bid'"),
        (
            'setup.chance("imagine")',
            "engine.Generator(__import__('uuid').uuid4(), 0, '', 0)",
            "all",
        ),
        ("tuple(bids)", "bids", "is read back as"),
    ],
)
def test_imagine_is_checked(tmp_path, old, new, cause):
    checked = cardfold("check", changed(tmp_path, old, new), "--games", 4)
    assert checked.exit_code == bool(cause), checked.stdout
    assert (cause or "") in checked.stdout.partition("FAILED  Imagined")[2], checked.stdout


ANY = "lambda _, bot, view, chance: Bid(int({str(m['card']) for m in view['legal_moves']}.pop()))"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("shuffled(CARDS)", "shuffled(map(int, set(map(str, CARDS))))", "event 2 is"),
        ("in state.hands[seat]]", "in map(int, set(map(str, state.hands[seat])))]", "legal moves"),
        ("range(2, 3)", f"range(2, 3); bots = ('random', 'any'); choose = {ANY}", "bots' moves"),
    ],
)
def test_the_order_of_a_set_of_strings_is_found(tmp_path, old, new, cause):
    checked = cardfold("check", changed(tmp_path, old, new), "--games", 1)
    assert (checked.exit_code, checked.stdout.count("FAILED")) == (1, 1)
    assert cause in checked.stdout.partition("FAILED  Records replay in another")[2]


SOUND = """
from itertools import combinations
from typing import Annotated, TypedDict
from cardfold.engine import *

class Pass(Move):
    cards: Annotated[list[Annotated[int, about(ge=0, le=5)]], about(min_length=2, max_length=2)]
class Dealt(Event):
    hand: tuple[int, ...]
    suits: frozenset[str]
class Passed(MoveEvent):
    cards: tuple[int, ...]
    def move(self): return Pass(list(self.cards))
class State(Value):
    hand: tuple[int, ...] = ()
class View(TypedDict):
    counts: dict[int, int]
    suits: set[str]

class Passing(Game[State, Pass, Dealt | Passed]):
    id, name, seats = "passing", "Passing", range(1, 2)
    def deal(self, setup):
        return Dealt(tuple(setup.chance("deal").shuffled(range(6))), frozenset("CDHS"))
    def to_move(self, state): return [0]
    def legal_moves(self, state, seat): return [Pass(list(c)) for c in combinations(state.hand, 2)]
    def decide(self, state, seat, move):
        if len(set(move.cards) & set(state.hand)) < 2:
            raise IllegalMove("Not yours.")
        return Passed(seat, tuple(sorted(move.cards)))
    def evolve(self, state, event):
        if isinstance(event, Dealt): return State(event.hand)
        return State(tuple(card for card in state.hand if card not in event.cards))
    def follow_up(self, setup, state):
        return None if state.hand else GameFinished({"outcome": "won", "winners": [0], "rounds": 3})
    def show(self, state, seat) -> View:
        return {"counts": dict.fromkeys(state.hand, 1), "suits": set("CDHSNT")}
GAME = Passing()
"""


@pytest.mark.slow
def test_a_sound_game_passes_and_what_it_lacks_is_not_called_ok(tmp_path):
    (file := tmp_path / "game.py").write_text(SOUND)
    checked = cardfold("check", file, "--games", 4)
    assert checked.exit_code == 0, checked.stdout
    lacks = [line for line in checked.stdout.splitlines() if "kernel" in line or "magine" in line]
    assert [line.split()[0] for line in lacks] == ["skipped"] * 3


def test_a_kernel_that_departs_from_its_rules_is_found(monkeypatch):
    monkeypatch.setattr("cardfold.games.twelve_days.TwelveDays.winning_bid", staticmethod(max))
    assert "FAILED  A kernel" in cardfold("check", "twelve_days", "--games", 2).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("GAME = Goofspiel()", "", "needs a GAME"),
        ("GAME = Goofspiel()", "GAME = Goofspiel", "an instance"),
        ("GAME = Goofspiel()", "1 / 0", "ZeroDivisionError"),
        ("def legal_moves(", "def moves(", "abstract method legal_moves"),
        ('id = "goofspiel"', 'id = "war"', "id war already"),
        ('id = "goofspiel"', 'id = "My Game"', "needs an `id`"),
        ("range(2, 3)", "range(2, 9)", "within 1 to 6"),
        ("range(2, 3)", 'range(2, 3); bots = ("random", "shrewd")', "needs `choose`"),
        ("range(2, 3)", 'range(2, 3); round_limit = "limt"', "`round_limit` must name"),
        ("range(2, 3)", 'range(2, 3); outcomes = {"won": "{winner}"}', "has {winner}"),
        ("[State, Bid, AnyEvent]", "", "inherits from Game[State"),
        ("hands: tuple[Cards, ...] = ((), ())", "hands: tuple[Cards, ...]", "needs a default"),
        ("def move(self)", "def mover(self)", "needs a method `move`"),
        ("Annotated[int, engine.about(ge=min(CARDS), le=max(CARDS))]", "bytes", "cannot send"),
        ("class PrizeShown(engine.Event)", 'class PrizeShown(engine.Event, tag="dealt")', "unique"),
    ],
)
def test_a_game_that_cannot_be_loaded_is_told_why(tmp_path, old, new, cause):
    checked = cardfold("check", changed(tmp_path, old, new))
    assert checked.exit_code == 1
    assert "game.py" in checked.stderr
    assert cause in checked.stderr
