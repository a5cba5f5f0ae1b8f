"""What the tests of simulations share."""

from functools import reduce
from itertools import pairwise

from cardfold.input.requests import SimulationRequest
from cardfold.simulation.chunks import play
from cardfold.simulation.counting import tally_of
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally
from workers import chunks as queued

WAR = {"game": "war", "players": 2, "seed": "queue", "games": 3_000}


def summary_of(body, cuts=()):
    request = SimulationRequest.read(body)
    edges = [request.first_deal + cut for cut in (0, *cuts, request.games)]
    chunks = [play(request, low, high - low) for low, high in pairwise(edges)]
    tallies = (tally_of(chunk) for chunk in reversed(chunks))
    return summarise(request, reduce(Tally.add, tallies))


def start(api, **changes):
    created = api.post("/v1/simulations", WAR | changes).ok
    return created, f"/v1/simulations/{created['id']}"


def work(store, chunks=100):
    for _ in range(chunks):
        queued.play_chunk(store)
