"""Simulations and analyses: queue one, watch it, cancel it and delete it."""

import secrets
from collections.abc import Callable

from flask import Response
from marshmallow import Schema

from cardfold.engine import invalid, replace
from cardfold.engine.specs import GameSpec, Record
from cardfold.engine.values import as_json
from cardfold.input.requests import (
    AnalysisRequest,
    ReplayRequest,
    SimulationRequest,
    why_not_analysable,
)
from schemas.analyses import Analysis, CreatedAnalysis
from schemas.queries import WaitQuery
from schemas.requests import EmptyRequest, GameReference
from schemas.simulations import CreatedSimulation, Simulation
from service.api import guards, pacing
from service.api.call import Call
from service.api.callers import identify, require_api_key
from service.api.history import record_of
from service.api.routing import Route, no_content, reply
from service.api.tokens import hash_token
from service.clock import now
from service.runs.analysis import AnalysisRun
from service.runs.run import Run
from service.runs.simulation import SimulationRun
from service.store.receipts import Repeated


@Route("POST /v1/simulations", CreatedSimulation, 202, (SimulationRequest,), "key", (404,))
def create_simulation(call: Call) -> Response:
    """Queue a simulation. Deal d is the very game that the same seed, deal and bots play live."""
    require_api_key(call)
    spec, _ = SimulationRequest.read(call.json()), call.query()
    guards.limit_effort(spec)
    if spec.games > call.settings.max_games:
        raise invalid({"games": [f"Must be at most {call.settings.max_games:,} on this server."]})
    seeded = replace(spec, seed=secrets.token_hex(16)) if spec.seed is None else spec
    return _create(call, SimulationRun, spec, lambda: seeded)


@Route(
    "POST /v1/analyses",
    CreatedAnalysis,
    202,
    (ReplayRequest, GameReference),
    "key",
    (404, 409, 500),
)
def create_analysis(call: Call) -> Response:
    """Queue the analysis of a record, which may be cut short, or of a finished game."""
    require_api_key(call)
    if isinstance(body := call.json(), dict) and body.get("game_id") is not None:
        reference = call.body(GameReference)
        return _create(call, AnalysisRun, reference, lambda: _stored_record(call, reference))
    if isinstance(body, dict):
        body.pop("game_id", None)
    record, _ = AnalysisRequest.read(body), call.query()
    return _create(call, AnalysisRun, record, lambda: pacing.legal_record(call, record))


def _stored_record(call: Call, reference: GameReference) -> Record:
    game = call.store.log.load(reference.game_id)
    if why := why_not_analysable(game.table.game):
        raise invalid({"game_id": [why]})
    return AnalysisRequest.read(as_json(record_of(call.store, game)))


def _create(call: Call, kind: type[Run], body: object, settle: Callable[[], GameSpec]) -> Response:
    """`settle` gives the request to store, or refuses it. A repeat is spared that."""
    runs, idempotency = call.store.runs[kind.tag], call.idempotency(kind.tag, kind.tag)
    receipt = idempotency.receipt(body)
    try:
        call.store.receipts.refuse_repeat(receipt)
        request, owner = settle(), hash_token(idempotency.token("owner"))
        guards.admit(call)
        run = kind(id=idempotency.derived_id(), request=request, owner_hash=owner, created_at=now())
        runs.create(run, call.settings.max_simulations, guards.simulation_share(call), receipt)
        call.store.jobs.call("simulations")
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
    shown = runs.load(idempotency.derived_id()).show() | {"owner_token": idempotency.token("owner")}
    return reply(shown, 202, f"/v1/{kind.tag}/{shown['id']}")


def _add_routes(kind: type[Run], shown: type[Schema]) -> None:
    def get(call: Call[WaitQuery], run_id: str) -> Response:
        """Its status, and what has been done so far."""
        runs = call.store.runs[kind.tag]
        identify(call, (stored := runs.load(run_id)).run.owner_hash)
        if (wait := call.query().wait) and not stored.run.ended:
            stored = call.store.notifier.wait(
                runs.key(run_id), lambda: runs.load(run_id), lambda one: one.run.ended, wait
            )
        return reply(stored.show())

    def cancel(call: Call, run_id: str) -> Response:
        """Stop it, and keep what has been done. Only its owner may. Safe to repeat."""
        runs = call.store.runs[kind.tag]
        identify(call, runs.load(run_id).run.owner_hash).require_owner()
        call.idempotency("cancel").receipt(call.body(EmptyRequest))  # only checks the key
        return reply(runs.cancel(run_id).show())

    def delete(call: Call, run_id: str) -> Response:
        """Stop it, and remove it whole. Only its owner may."""
        runs = call.store.runs[kind.tag]
        identify(call, runs.load(run_id).run.owner_hash).require_owner()
        call.query()
        runs.delete(run_id)
        return no_content()

    for handler in (get, cancel, delete):
        handler.__name__ += f"_{kind.noun}"
    Route(f"GET /v1/{kind.tag}/<id>", shown, needs="optional token")(get)
    Route(f"POST /v1/{kind.tag}/<id>/cancel", shown, needs="token")(cancel)
    Route(f"DELETE /v1/{kind.tag}/<id>", status=204, needs="token")(delete)


_add_routes(SimulationRun, Simulation)
_add_routes(AnalysisRun, Analysis)
