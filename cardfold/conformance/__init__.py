"""What every game must hold to, tried on games of random moves under random options."""

from collections.abc import Iterator
from random import Random

from cardfold.conformance.claims import CLAIMS, Absent
from cardfold.conformance.elsewhere import records_replay_elsewhere
from cardfold.conformance.samples import Broken, Sample, any_request, sample_of, spell_record
from cardfold.engine import Game, Unusable
from cardfold.engine.specs import Record
from cardfold.user_code import own_traceback

OK, FAILED, SKIPPED = "ok", "FAILED", "skipped"


def findings(game: Game, games: int, seed: str) -> Iterator[tuple[str, str, str]]:
    """Each claim's verdict, the claim, and what breaks it or why it was not tried."""
    chance, samples, record = Random(seed), list[Sample](), None
    try:
        for number in range(games):
            record = any_request(game, game.seats[number % len(game.seats)], chance)
            samples.append(sample_of(game, record, chance))
    except Exception as error:
        yield FAILED, "Games end.", _fault(error, record)
        return
    yield OK, "Games end.", ""
    for claim in CLAIMS:
        try:
            for sample in samples:
                claim(sample)
            yield OK, str(claim.__doc__), ""
        except Absent as lack:
            yield SKIPPED, str(claim.__doc__), f" It has no {lack}."
        except Exception as error:
            yield FAILED, str(claim.__doc__), _fault(error, sample.record)
    try:
        records_replay_elsewhere(game, samples)
        yield OK, str(records_replay_elsewhere.__doc__), ""
    except Exception as error:
        yield FAILED, str(records_replay_elsewhere.__doc__), _fault(error, None)


def _fault(error: Exception, record: Record | None) -> str:
    cause = str(error) if isinstance(error, Broken | Unusable) else own_traceback(error)
    return f"{cause}\n{spell_record(record)}" if record else cause
