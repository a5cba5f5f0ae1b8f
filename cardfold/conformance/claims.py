"""Each function is one claim about a game, and raises unless it holds for a sample."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, cast, get_args

import msgspec

from cardfold.cards import CardGame
from cardfold.conformance.samples import Broken, Sample, any_value, play_at_random, quick_bots
from cardfold.engine import Draft, Game, IllegalMove, InvalidInput, Json, Move, MoveEvent, Value
from cardfold.engine.events import RANDOM, Ending
from cardfold.engine.imagining import imagined_table
from cardfold.engine.replay import Replay, first_difference
from cardfold.engine.shapes import Shape, returned_by
from cardfold.engine.snapshot import decode_snapshot, encode_snapshot
from cardfold.engine.table import Table, begin, evolve
from cardfold.engine.transcript import transcript
from cardfold.engine.values import as_json, encode
from cardfold.engine.views import Viewer, local_view, show_event, show_record
from cardfold.engine.words import spell
from cardfold.input.base import read
from cardfold.input.moves import load_move
from cardfold.input.requests import ReplayRequest, SimulationRequest
from cardfold.players import bot_move
from cardfold.positions.position import on_the_rules, play_out
from cardfold.simulation import chunks
from cardfold.simulation.played import figures_of
from cardfold.user_code import own_traceback

POSITIONS = 60  # of a game, for the claims that cost much at each
GUESSES = 60  # moves of each type, tried beside those that were legal at some time


class Absent(Exception):
    """What a game lacks, so that a claim about it cannot be tried."""


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise Broken(fault)


def _some_turns(sample: Sample, most: int = POSITIONS) -> Iterator[tuple[Table, int]]:
    tables = sample.tables[:-1]
    for table in sample.chance.sample(tables, min(most, len(tables))):
        yield table, sample.chance.choice(table.to_move)


def _as_sent(game: Game, move: object) -> Move:
    return cast(Move, game.move_from(read(partial(load_move, game), move)))


def _gist(value: object) -> str:
    """Alike for two spellings of one move: with its cards in another order, or in capitals."""
    if isinstance(value, Move):
        return _gist(as_json(value))
    if isinstance(value, dict):
        return repr(sorted((name, _gist(inner)) for name, inner in value.items()))
    return repr(sorted(map(_gist, value))) if isinstance(value, list) else repr(value).casefold()


def listed_moves_are_accepted(sample: Sample) -> None:
    """Listed moves are accepted."""
    game = sample.game
    for table, seat in _some_turns(sample):
        moves = table.legal_moves(seat)
        _require(len(set(map(encode, moves))) == len(moves), f"A move is listed twice: {moves}.")
        _require(game.choices or len(moves) == 1, f"`choices` is false, but there are {moves}.")
        for move in moves:
            sent = _as_sent(game, as_json(move))
            _require(_is_alike(sent, move), f"{move} changes when it is sent.")
            event = game.decide(table.state, seat, sent)
            records = isinstance(event, MoveEvent) and _is_alike(event.move(), move)
            fault = f"{event} must be a MoveEvent that records seat {seat}'s {move}."
            _require(records and event.seat == seat, fault)


def _is_alike(one: Move, other: Move) -> bool:
    return one == other or _gist(one) == _gist(other)


def other_moves_are_refused(sample: Sample) -> None:
    """Other moves are refused."""
    game = sample.game
    tried = [move for table, seat in _some_turns(sample) for move in table.legal_moves(seat)]
    for name, kind in [*game.move_types.items()] * GUESSES:
        with suppress(InvalidInput):
            tried.append(_as_sent(game, {"type": name} | any_value(Shape(kind), sample.chance)))
    others = [(_gist(move), move) for move in {encode(move): move for move in tried}.values()]
    for table, seat in _some_turns(sample):
        listed = set(map(_gist, table.legal_moves(seat)))
        for move in (move for gist, move in others if gist not in listed):
            with suppress(IllegalMove):
                game.decide(table.state, seat, move)
                raise Broken(f"`decide` takes {move} of seat {seat}, unlisted in {table.state}.")


def the_fold_is_the_state(sample: Sample) -> None:
    """The fold of the stored events is the state."""
    game = sample.game
    for table, state in zip(sample.tables, sample.states, strict=True):
        changed = [name for name, value in as_json(table.state).items() if value != state[name]]
        _require(not changed, f"The state's {', '.join(changed)} was changed in place.")
    table = begin(game, sample.tables[0].created)
    for event in sample.events[1:]:
        kind = type(event)
        _require(kind in get_args(game.any_event), f"Game[…] lacks the event {kind.__name__}.")
        _require_same(event, stored := game.decode_event(encode(event)))
        table = evolve(table, stored)
        _require_same(table.state, decode_snapshot(game, encode_snapshot(table)).state)
    _require(table == sample.tables[-1], "`evolve` gives another state each time.")


def _require_same(value: Value, read_back: Value) -> None:
    for name in value.__struct_fields__:
        before, after = getattr(value, name), getattr(read_back, name)
        if before != after:
            raise Broken(f"{type(value).__name__}.{name} is {before}, but is read back as {after}.")


def records_replay(sample: Sample) -> None:
    """Records replay."""
    game = sample.game
    _require(not (difference := first_difference(game, sample.events)), f"Its {difference}")
    record = as_json(show_record(sample.tables[-1], sample.events))
    replay = Replay(game, ReplayRequest.read(record))
    _require(all(isinstance(line, str) for line in transcript(replay)), "`narrate` gives no text.")
    _require(replay.table.result == record["result"], f"It replays as {replay.table.result}.")


def views_fit_their_schemas(sample: Sample) -> None:
    """Views, events, results and payoffs fit what is declared."""
    game, table = sample.game, begin(sample.game, sample.tables[0].created)
    view, secrets = returned_by(game.show), returned_by(game.show_secrets)
    _require_fit(game.show(table.state, None), view)
    for event in sample.events[1:]:
        table = evolve(table, event)
        _require_fit(game.show_secrets(table.state), secrets)
        for seat in (None, *range(table.setup.seats)):
            _require_fit(game.show(table.state, seat), view)
            _require_fit(event.glimpse(seat), returned_by(type(event).glimpse))
    _check_result(game, table.result or {}, table.setup.seats)


def _require_fit(shown: Mapping[str, object], kind: type) -> None:
    sent = as_json(shown)
    if kind == Mapping[str, object]:  # none is declared
        return None
    try:
        kept = as_json(msgspec.json.decode(encode(shown), type=kind))
    except msgspec.ValidationError as error:
        raise Broken(f"{sent} does not fit {kind.__name__}: {error}") from None
    declared = kept == sent or set(_paths(sent)) <= set(_paths(kept))  # a set may have moved
    return _require(declared, f"{sent} has fields that {kind.__name__} does not declare.")


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, list):
        yield from (path for item in value for path in _paths(item))
    elif isinstance(value, dict):
        yield from (f"{name}.{path}" for name, v in value.items() for path in ("", *_paths(v)))


def _check_result(game: Game, result: Ending, seats: int) -> None:
    _require_fit(result, game.result)
    _require(result["outcome"] in game.outcomes, f"`outcomes` lacks {result['outcome']}.")
    winners = result["winners"]
    _require(winners == sorted(set(winners) & set(range(seats))), f"{winners} are no seats.")
    for figure in game.figures:
        value: Any = figure.of(result)
        values = list(value) if figure.per_seat else [value] * seats
        fits = len(values) == seats and all(isinstance(one, int) for one in values)
        _require(fits, f"The figure {figure.name} must be in whole numbers, but is {value}.")
    game.payoffs_at(result, seats)


def bots_make_legal_moves(sample: Sample) -> None:
    """Its bots make legal moves."""
    if sample.game.all_bots == (RANDOM,):
        raise Absent("bot but `random`")
    for table, seat in _some_turns(sample, most=2):
        for bot in quick_bots(sample.game):
            move = bot_move(table, seat, bot)
            is_legal = any(_is_alike(move, legal) for legal in table.legal_moves(seat))
            _require(is_legal, f"{bot} plays {move} in {table.state}.")


def imagined_states_fit_their_views(sample: Sample) -> None:
    """Imagined states fit their views and can be played on."""
    game, chance = sample.game, sample.chance
    if not game.can_imagine:
        raise Absent("`imagine`")
    if sample.tables[0].finished:
        return
    for table, _ in _some_turns(sample, most=8):
        seat, seed = chance.choice([None, *range(table.setup.seats)]), str(chance.getrandbits(32))
        world, again = (_imagined(table, seat, seed) for _ in range(2))
        _require(world == again, "`imagine` must take all its chance from `setup.chance`.")
        moves = as_json(world.legal_moves(seat))
        _require(moves == as_json(table.legal_moves(seat)), f"Seat {seat} gets the moves {moves}.")
        _require_same(world.state, decode_snapshot(game, encode_snapshot(world)).state)
    *_, end = play_at_random(Draft(world), chance)
    _check_result(game, end.result or {}, end.setup.seats)


def imagining_does_not_peek(sample: Sample) -> None:
    """What is imagined does not depend on what the seat cannot see."""
    game, chance = sample.game, sample.chance
    if not game.can_imagine:
        raise Absent("`imagine`")
    for table, seat in _some_turns(sample, most=4):
        twin, seed = _imagined(table, seat, "twin"), str(chance.getrandbits(32))
        guesses = []
        for world in (table, twin):  # each is touched last, so that a memory of it would show
            game.evolve(world.state, game.decide(world.state, seat, world.legal_moves(seat)[0]))
            game.follow_up(world.setup, world.state), game.to_move(world.state)
            guesses.append(_imagined(world, seat, seed).state)
        fault = "Two states with one view, and one seed, are imagined as {} and as {}."
        _require(guesses[0] == guesses[1], fault.format(*guesses))


def the_piles_tell_the_truth(sample: Sample) -> None:
    """No card gets lost from the piles, or is ruled out where it lies."""
    if not isinstance(game := sample.game, CardGame):
        raise Absent("piles of `cardfold.cards`")
    table = begin(game, sample.tables[0].created)
    for event in sample.events[1:]:
        seen = str([game.show(table.state, None), show_event(0, event, Viewer())])
        before, table = Counter(game.cards_in(table.state)), evolve(table, event)
        lost = before - (after := Counter(game.cards_in(table.state)))
        is_shown = any(repr(card) in seen for card in lost)
        _require(
            not is_shown, f"After {event}, {spell(lost)} lies in no pile, so it may be dealt again."
        )
        extra = after - Counter(game.cards_in_play(table.setup))
        _require(not extra, f"After {event}, the piles have more of {spell(extra)} than the deck.")
    for table, seat in _some_turns(sample):
        shown = local_view(table, seat)["state"]
        known = game.known(shown, table.setup.chance(""))
        for (name, holder), gap in game.gaps(shown, known).items():
            pile = getattr(table.state, name)
            wrong = set(gap.ruled_out).intersection(pile if holder is None else pile[holder])
            _require(
                not wrong, f"Seat {holder} holds {spell(wrong)}, which is ruled out in {known}."
            )


def _imagined(table: Table, seat: int | None, seed: str) -> Table:
    try:
        return imagined_table(table.game, local_view(table, seat), seed)
    except InvalidInput as why:
        cause = own_traceback(why.__cause__ or why)
        raise Broken(f"For the view of seat {seat} in {table.state}:\n{cause}") from None


def a_kernel_equals_its_rules(sample: Sample) -> None:
    """A kernel equals its rules."""
    game = sample.game
    if not game.kernel:
        raise Absent("kernel")
    lineup = sample.chance.choices(game.bots[:2], k=len(sample.record.players))
    lineup[0] = sample.chance.choice(game.bots) if sample.chance.random() < 0.2 else lineup[0]
    given = {"game": game.id, "seed": sample.record.seed, "options": sample.record.options}
    spec = SimulationRequest.read(given | {"players": lineup, "games": 1})
    expected: Json = as_json(figures_of(game, on_the_rules(sample.tables[0], lineup) or {}))
    figures = chunks.play(spec, 0, 1).figures
    played = {name: figures[name][0].tolist() for name in expected}
    _require(played == expected, f"Among {lineup} it gives {played}, and the rules {expected}.")
    for table, _ in _some_turns(sample, most=1):
        played, expected = as_json(play_out(table, lineup)), as_json(on_the_rules(table, lineup))
        _require(played == expected, f"From {table.state} it gives {played}, not {expected}.")


CLAIMS: tuple[Callable[[Sample], None], ...] = (
    listed_moves_are_accepted,
    other_moves_are_refused,
    the_fold_is_the_state,
    records_replay,
    views_fit_their_schemas,
    bots_make_legal_moves,
    imagined_states_fit_their_views,
    imagining_does_not_peek,
    the_piles_tell_the_truth,
    a_kernel_equals_its_rules,
)
