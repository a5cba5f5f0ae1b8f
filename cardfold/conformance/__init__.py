"""What every game must hold to, tried on games of random moves under random options."""

from collections.abc import Iterator
from random import Random

from cardfold.conformance.claims import CLAIMS, Absent
from cardfold.conformance.elsewhere import first_to_differ
from cardfold.conformance.samples import Broken, Sample, any_request, sample_of
from cardfold.engine import Game
from cardfold.engine.errors import Unusable
from cardfold.engine.specs import Record
from cardfold.engine.values import encode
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
        verdict, why = OK, ""
        try:
            for sample in samples:
                record = sample.record
                claim(sample)
        except Absent as lack:
            verdict, why = SKIPPED, f"It has no {lack}."
        except Exception as error:
            verdict, why = FAILED, _fault(error, record)
        yield verdict, claim.__doc__ or "", why
    claimed = "Records replay in another process, where sets have another order."
    try:
        if differing := first_to_differ(game, samples):
            record = differing[0].record
            raise Broken(differing[1])
        yield OK, claimed, ""
    except Exception as error:
        yield FAILED, claimed, _fault(error, record)


def _fault(error: Exception, record: Record | None) -> str:
    cause = str(error) if isinstance(error, Broken | Unusable) else own_traceback(error)
    if record is None:
        return cause
    game = {"seed": record.seed, "options": record.options, "layout": record.layout}
    return f"{cause}\nWith {len(record.players)} players and {encode(game).decode()}"
