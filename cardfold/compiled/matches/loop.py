"""The one loop in which a kernel plays on."""

from collections.abc import Callable

from cardfold.compiled.chance import Words, shuffle, stir
from cardfold.compiled.hands import one
from cardfold.compiled.jit import compiled_for, inner, pasted
from cardfold.compiled.kernel import HUMAN, Array
from cardfold.compiled.lanes import signed
from cardfold.compiled.matches.contract import EXPERT, GREEDY, RANDOM, E, M, Rules, S, V
from cardfold.compiled.records import copy

DEAL_KEY, RESHUFFLE_KEY, BOT_KEYS = range(3)


@pasted
def _play_on(rules: Rules[M, S, E, V], match: M, sim: S, lineup: Array, log: Array) -> int:
    """Until a human is to move or the game is over. Return the number of moves."""
    remembers, made = max(lineup) >= EXPERT, 0
    while not match.is_over and lineup[match.seat] != HUMAN:
        bot = lineup[match.seat]
        generator = stir(match.bot_keys[match.seat], match.turn)
        if bot == GREEDY:
            move = rules.greedy_move(match, sim)
        elif bot == RANDOM:
            move = rules.random_move(match, sim, generator)
        else:
            move = rules.think(match, sim, signed(bot), generator)
        rules.step(match, move, remembers)
        log[made], made = move, made + 1
    return made


def player(rules: Rules[M, S, E, V]) -> Callable[..., int]:
    @compiled_for(rules.__name__)
    def play(
        sims: Array,
        starts: Array,
        endings: Array,
        logs: Array,
        matches: Array,
        lineups: Array,
        rows: Array,
        number: int,
        tries: int,
    ) -> int:
        """A `PlayOn`, after the first four. Any `endings` get a row for each of `rows`.

        `logs` take the bots' moves: it has a row for each too, or just one.
        """
        for place in range(len(rows)):
            match, lineup = matches[rows[place]], lineups[min(place, len(lineups) - 1)]
            for _ in range(max(tries, 1)):
                if tries:
                    _deal(match, starts[0], sims[0], number)
                    number += 1
                made = _play_on(rules, match, sims[0], lineup, logs[min(place, len(logs) - 1)])
                if not match.is_over:
                    break
            if len(endings):
                endings[place].winners, endings[place].moves = winners_of(rules, match), made
                rules.sum_up(match, endings[place])
        return number

    return play


def retracer(rules: Rules[M, S, E, V]) -> Callable[..., None]:
    @compiled_for(rules.__name__)
    def retrace(
        matches: Array, logs: Array, lengths: Array, made: Array, seen: Array, masks: Array
    ) -> None:
        """Make logged moves again. Note each one's seat and action, and any `seen` before it."""
        row = 0
        for number, match in enumerate(matches):
            for move in logs[number, : lengths[number]]:
                action = 0
                while rules.ACTIONS[action] != move or not rules.allows(match, action):
                    action += 1
                made[0, row], made[1, row] = match.seat, action
                if len(seen):
                    rules.observe(match, signed(match.seat), seen[row])
                    rules.mark_allowed(match, masks[row])
                rules.step(match, move, len(seen) > 0)
                row += 1

    return retrace


@inner
def _deal(match: M, start: M, sim: S, number: int) -> None:
    copy(match, start)
    match.deal, state = number, match.state
    if sim.shuffles:
        shuffle(state.stock, state.bottom, stir(stir(sim.keys[DEAL_KEY], number), 0))
    for seat in range(state.seats):
        hand = state.hands[seat]
        for lap in range(sim.each):
            hand += one(state.stock[lap * state.seats + seat])
        state.hands[seat] = hand
        _store(match.bot_keys[seat], stir(sim.keys[BOT_KEYS + seat], number))
    state.top = sim.each * state.seats
    _store(state.reshuffle_key, stir(sim.keys[RESHUFFLE_KEY], number))


@inner
def _store(key: Array, words: Words) -> None:
    key[0], key[1], key[2], key[3] = words


@pasted
def winners_of(rules: Rules[M, S, E, V], match: M) -> int:
    """A bit for each."""
    best, winners = -(1 << 32), 0
    for seat in range(match.state.seats):
        points = rules.points(match, seat)
        winners = winners * (points <= best) | (points >= best) << seat
        best = max(best, points)
    return winners
