"""Queueing simulations, and reading their answers."""

import secrets

from flask import Blueprint, Response
from msgspec import to_builtins

from cardfold.engine import invalid, replace
from cardfold.input.requests import SimulationRequest
from schemas.queries import RunQuery
from schemas.simulations import CreatedSimulation, Simulation
from service.api import runs
from service.api.call import Call
from service.api.callers import require_api_key
from service.api.routing import Route

simulations = Blueprint("simulations", __name__)
SIMULATION = "/v1/simulations/<id>"


@Route(
    simulations,
    "POST",
    "/v1/simulations",
    CreatedSimulation,
    202,
    SimulationRequest,
    needs="key",
    refusals=(404,),
)
def create_simulation(call: Call) -> Response:
    """Queue a simulation. Deal d is the very game that the same seed, deal and bots play live."""
    require_api_key(call)
    spec, _ = SimulationRequest.read(call.json()), call.query()
    if spec.games > call.settings.max_games:
        raise invalid({"games": [f"Must be at most {call.settings.max_games:,} on this server."]})
    seeded = replace(spec, seed=secrets.token_hex(16)) if spec.seed is None else spec
    return runs.create(call, call.store.runs["simulations"], to_builtins(spec), lambda: seeded)


@Route(simulations, "GET", SIMULATION, Simulation, query=RunQuery, needs="optional token")
def get_simulation(call: Call, simulation_id: str) -> Response:
    """Its progress, and the summary of the games done so far."""
    return runs.get(call, call.store.runs["simulations"], simulation_id)


@Route(simulations, "POST", f"{SIMULATION}/cancel", Simulation, needs="token")
def cancel_simulation(call: Call, simulation_id: str) -> Response:
    """Stop it, and keep the summary so far. Only its owner may. Safe to repeat."""
    return runs.cancel(call, call.store.runs["simulations"], simulation_id)


@Route(simulations, "DELETE", SIMULATION, status=204, needs="token")
def delete_simulation(call: Call, simulation_id: str) -> Response:
    """Stop it, and remove it whole. Only its owner may."""
    return runs.delete(call, call.store.runs["simulations"], simulation_id)
