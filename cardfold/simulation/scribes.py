"""What can be noted of each game beside its result: its record, and its decisions.

A scribe watches one game on the plain rules. Some can also note many from a kernel's transcripts.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise

import msgspec
import numpy as np

from cardfold import compiled
from cardfold.compiled.kernel import Array, Environment, Transcripts
from cardfold.engine import Draft, Game, Json, Move, Table
from cardfold.engine.values import encode
from cardfold.engine.views import local_view, show_record
from cardfold.simulation.played import Played

Columns = dict[str, Array]
Blank = Callable[[Sequence[int]], Json]  # a record with the right players for a lineup
lines = msgspec.json.Encoder().encode_lines


class Scribe:
    needs_observations = False  # in the transcripts

    def __init__(self, lineup: Sequence[int], names: Sequence[str]) -> None:
        """The lineup has an entrant for each seat, and each entrant has a name."""
        self.lineup, self.names = lineup, names

    def see(self, table: Table, seat: int, move: Move) -> None:
        """A move, and the table before it."""

    def note(self, draft: Draft) -> object:
        """Once the game is over."""
        raise NotImplementedError

    @staticmethod
    def reads_transcripts(game: Game) -> bool:
        return False

    @staticmethod
    def note_all(full: Transcripts, played: Played, blank: Blank) -> object:
        """What the notes of those games come to, joined."""
        raise NotImplementedError


class Record(Scribe):
    """A line of JSON."""

    def note(self, draft: Draft) -> bytes:
        return lines([show_record(draft.table, draft.events)])

    @staticmethod
    def reads_transcripts(game: Game) -> bool:
        return True

    @staticmethod
    def note_all(full: Transcripts, played: Played, blank: Blank) -> bytes:
        blanks = map(cache(blank), map(tuple, played.lineups().tolist()))
        games = zip(blanks, _moves_of_each(full, played), full.results, strict=True)
        return lines(
            record | {"deal": deal, "moves": moves, "result": result}
            for deal, (record, moves, result) in enumerate(games, played.first_deal)
        )


class DecisionLines(Scribe):
    """A line of JSON for each move."""

    def __init__(self, lineup: Sequence[int], names: Sequence[str]) -> None:
        super().__init__(lineup, names)
        self.rows: list[Json] = []

    def see(self, table: Table, seat: int, move: Move) -> None:
        who = {"deal": table.setup.deal, "seat": seat, "bot": self.names[self.lineup[seat]]}
        self.rows.append(who | {"view": local_view(table, seat), "move": move})

    def note(self, draft: Draft) -> object:
        return lines(row | {"result": draft.table.result} for row in self.rows)


class DecisionColumns(DecisionLines):
    """Arrays with a row for each move. `bot` is the entrant's number."""

    needs_observations = True

    def note(self, draft: Draft) -> Columns:
        table, seats = draft.table, np.array([row["seat"] for row in self.rows], np.int16)
        payoffs = table.game.payoffs_at(table.result or {}, table.setup.seats)
        return {
            "deal": np.full(len(seats), table.setup.deal, np.int64),
            "seat": seats,
            "bot": np.array(self.lineup, np.int16)[seats],
            **(self._encoded(kernel) if (kernel := encoding_of(table.game)) else self._as_text()),
            "payoff": np.array(payoffs)[seats],
        }

    @staticmethod
    def reads_transcripts(game: Game) -> bool:
        return game.choices

    @staticmethod
    def note_all(full: Transcripts, played: Played, blank: Blank) -> Columns:
        lengths, seats = full.figures["moves"], full.moves["seat"]
        games = np.repeat(np.arange(len(lengths)), lengths)
        return {
            "deal": games + played.first_deal,
            "seat": seats,
            "bot": played.lineups().astype(np.int16)[games, seats],
            **full.moves,
            "payoff": played.payoffs()[games, seats],
        }

    def _as_text(self) -> Columns:
        texts = {
            name: [encode(row[name]).decode() for row in self.rows] for name in ("view", "move")
        }
        return {name: np.array(column, object) for name, column in texts.items()}

    def _encoded(self, kernel: Environment) -> Columns:
        actions = {encode(move): action for action, move in enumerate(kernel.moves)}
        masks = np.zeros((len(self.rows), len(actions)), bool)
        for mask, row in zip(masks, self.rows, strict=True):
            mask[[actions[encode(move)] for move in row["view"]["legal_moves"]]] = True
        seen = b"".join(kernel.observe(row["view"]) for row in self.rows)
        return {
            "observation": np.frombuffer(seen, np.int8).reshape(-1, kernel.observation.itemsize),
            "mask": masks,
            "action": np.array([actions[encode(row["move"])] for row in self.rows], np.int16),
        }


def encoding_of(game: Game) -> Environment | None:
    return compiled.load(game.kernel).environment if game.kernel else None


def _moves_of_each(full: Transcripts, played: Played) -> Iterable[msgspec.Raw | None]:
    if not (kernel := encoding_of(played.game)):
        return [None] * len(played.lineups())
    spelled = [[encode({"seat": s, **move}) for move in kernel.moves] for s in range(played.seats)]
    made = np.array(spelled, object)[full.moves["seat"], full.moves["action"]].tolist()
    ends = pairwise(accumulate(full.figures["moves"].tolist(), initial=0))
    return (msgspec.Raw(b"[%b]" % b",".join(made[start:end])) for start, end in ends)


def joined(parts: Sequence[Mapping[str, Array]]) -> Columns:
    if len(parts) == 1:
        return dict(parts[0])
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
