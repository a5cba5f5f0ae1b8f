"""What every game must hold to, tried on games of random moves under random options."""

from collections.abc import Iterator
from random import Random

from cardfold.conformance.claims import CLAIMS
from cardfold.conformance.samples import Broken, Sample, any_request, play
from cardfold.engine import Game, Json
from cardfold.engine.errors import Unusable
from cardfold.engine.values import encode
from cardfold.user_code import own_traceback


def findings(game: Game, games: int, seed: str) -> Iterator[tuple[str, str | None]]:
    """Each claim, with what breaks it if anything does."""
    chance, samples = Random(seed), list[Sample]()
    request: Json = {}
    try:
        for number in range(games):
            request = any_request(game, game.seats[number % len(game.seats)], chance)
            samples.append(play(game, request, chance))
    except Exception as error:
        yield "Games end.", _fault(error, request)
        return
    yield "Games end.", None
    for claim in CLAIMS:
        fault = None
        for sample in samples:
            try:
                claim(sample)
            except Exception as error:
                fault = _fault(error, sample.request)
                break
        yield claim.__doc__ or "", fault


def _fault(error: Exception, request: Json) -> str:
    cause = str(error) if isinstance(error, Broken | Unusable) else own_traceback(error)
    game = {name: request[name] for name in ("seed", "options", "layout") if name in request}
    return f"{cause}\nWith {len(request.get('players', ()))} players and {encode(game).decode()}"
