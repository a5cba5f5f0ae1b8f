"""Queueing simulations, and reading their answers."""

import secrets

from flask import Blueprint, Response

from cardfold.engine import Json, invalid
from cardfold.input.requests import SimulationRequest
from cardfold.simulation.pace import Pace
from schemas.queries import SimulationQuery
from schemas.requests import EmptyRequest
from schemas.simulations import CreatedSimulation, Simulation
from service.api import guards
from service.api.call import Call
from service.api.callers import Caller, identify, require_api_key
from service.api.routing import Route, no_content, reply
from service.api.tokens import Idempotency, hash_token, idempotency_of
from service.clock import now
from service.runs import Run, show_simulation
from service.store import keys
from service.store.log import Repeated
from service.store.simulations import StoredSimulation

simulations = Blueprint("simulations", __name__)
SIMULATION = "/v1/simulations/<id>"


def _show(stored: StoredSimulation) -> Json:
    return show_simulation(stored.run, stored.tally())


def _load(call: Call, simulation_id: str) -> tuple[StoredSimulation, Caller]:
    stored = call.store.simulations.load(simulation_id)
    return stored, identify(call, stored.run.owner_hash)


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
    body, _ = call.body(SimulationRequest), call.query()
    if body["games"] > call.settings.max_games:
        raise invalid({"games": [f"Must be at most {call.settings.max_games:,} on this server."]})
    key = call.header("Idempotency-Key")
    idempotency = idempotency_of(call.store, key, "simulations", keys.SIMULATIONS)
    receipt = idempotency.receipt(body)
    try:
        call.store.refuse_repeat(receipt)
        guards.admit(call)
        room, share = call.settings.max_simulations, guards.simulation_share(call)
        call.store.simulations.create(_run(body, idempotency), room, share, receipt)
        call.store.jobs.play_chunk()
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
    shown = _show(call.store.simulations.load(idempotency.new_id())) | {
        "owner_token": idempotency.token("owner")
    }
    return reply(shown, 202, {"Location": f"/v1/simulations/{shown['id']}"})


def _run(body: Json, idempotency: Idempotency) -> Run:
    request = body | {"seed": secrets.token_hex(16)} if body["seed"] is None else body
    owner = hash_token(idempotency.token("owner"))
    return Run(
        id=idempotency.new_id(), request=request, owner_hash=owner, created_at=now(), pace=Pace()
    )


@Route(simulations, "GET", SIMULATION, Simulation, query=SimulationQuery, needs="optional token")
def get_simulation(call: Call, simulation_id: str) -> Response:
    """Its progress, and the summary of the games done so far."""
    stored, _ = _load(call, simulation_id)
    if (wait := call.query()["wait"]) and not stored.run.ended:
        stored = call.store.notifier.wait(
            keys.simulation(simulation_id),
            lambda: call.store.simulations.load(simulation_id),
            lambda latest: latest.run.ended,
            wait,
        )
    return reply(_show(stored))


@Route(simulations, "POST", f"{SIMULATION}/cancel", Simulation, needs="token")
def cancel_simulation(call: Call, simulation_id: str) -> Response:
    """Stop it, and keep the summary so far. Only its owner may. Safe to repeat."""
    _, caller = _load(call, simulation_id)
    caller.require_owner()
    body = call.body(EmptyRequest) | call.query()
    idempotency = idempotency_of(call.store, call.header("Idempotency-Key"), "cancel")
    idempotency.receipt(body)  # only checks the key
    return reply(_show(call.store.simulations.cancel(simulation_id)))


@Route(simulations, "DELETE", SIMULATION, status=204, needs="token")
def delete_simulation(call: Call, simulation_id: str) -> Response:
    """Stop it, and remove it whole. Only its owner may."""
    _, caller = _load(call, simulation_id)
    caller.require_owner()
    call.query()
    call.store.simulations.delete(simulation_id)
    return no_content()
