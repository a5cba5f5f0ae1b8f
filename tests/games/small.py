"""Games whose figures are known exactly."""

from cardfold.engine import (
    Event,
    Game,
    GameFinished,
    Move,
    MoveEvent,
    Value,
)

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Pick(Move):
    n: int


class Began(Event):
    pass


class Tossed(Event):
    coin: int


class Picked(MoveEvent):
    n: int

    def move(self):
        return Pick(self.n)


class State(Value):
    picks: tuple[int, ...] = ()
    coins: tuple[int, ...] = ()


class Options(Value):
    bias: int = 50  # per cent, for seat 0
    name: str = ""


class Small(Game[State, Pick, Began | Tossed | Picked]):
    name, seats, options, width = "Small <b>", range(2, 3), Options, 2

    def deal(self, setup):
        return Began()

    def to_move(self, state):
        return [len(state.picks) % 2]

    def legal_moves(self, state, seat):
        return list(map(Pick, range(self.width)))

    def decide(self, state, seat, move):
        return Picked(seat, move.n)

    def evolve(self, state, event):
        if isinstance(event, Picked):
            return State((*state.picks, event.n), state.coins)
        return (
            State(state.picks, (*state.coins, event.coin)) if isinstance(event, Tossed) else state
        )

    def show(self, state, seat):
        return {"picks": state.picks, "coins": state.coins}


class Open:
    def imagine(self, setup, view):
        return State(tuple(view["state"]["picks"]), tuple(view["state"]["coins"]))


def ending(*winners):
    return GameFinished({"outcome": "won" if winners else "draw", "winners": winners, "rounds": 1})


class BlindNoughts(Small):
    id = "blind_noughts"

    def legal_moves(self, state, seat):
        return [Pick(n) for n in range(9) if n not in state.picks]

    def follow_up(self, setup, state):
        last = (len(state.picks) - 1) % 2
        if any(set(line) <= set(state.picks[last::2]) for line in LINES):
            return ending(last)
        return ending() if len(state.picks) == 9 else None


class Noughts(Open, BlindNoughts):
    id = "noughts"


class Tosses(Open, Small):
    """A coin follows each move, which means nothing. The best of three wins."""

    id = "tosses"

    def follow_up(self, setup, state):
        if len(state.coins) < len(state.picks):
            return Tossed(
                int(setup.chance("coin", len(state.coins)).below(100) >= setup.options.bias)
            )
        return ending(int(sum(state.coins) > 1)) if len(state.coins) == 3 else None


class Trap(Open, Small):
    """Whoever picks 0 loses, and otherwise whoever picks 2 wins."""

    id, width = "trap", 3

    def follow_up(self, setup, state):
        seat = (len(state.picks) - 1) % 2
        if state.picks and state.picks[-1] != 1:
            return ending(seat if state.picks[-1] else 1 - seat)
        return ending() if len(state.picks) == 2 else None


class Endless(Open, Small):
    id = "endless"

    def evolve(self, state, event):
        return State((0,) * (1 - len(state.picks)))

    def follow_up(self, setup, state):
        return None


class Wide(Open, Small):
    id, width = "wide", 5_000

    def follow_up(self, setup, state):
        return ending(int(state.picks[1] > state.picks[0])) if len(state.picks) == 2 else None
