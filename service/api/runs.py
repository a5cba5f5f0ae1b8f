"""What the routes of every kind of run do: queue one, watch it, cancel it and delete it."""

from collections.abc import Callable

from flask import Response

from cardfold.engine import Json
from cardfold.engine.specs import GameSpec
from schemas.requests import EmptyRequest
from service.api import guards
from service.api.call import Call
from service.api.callers import Caller, identify
from service.api.routing import no_content, reply
from service.api.tokens import hash_token, idempotency_of
from service.clock import now
from service.runs.repository import Runs, StoredRun
from service.store.receipts import Repeated


def create(call: Call, runs: Runs, body: Json, settle: Callable[[], GameSpec]) -> Response:
    """`settle` gives the request to store, or refuses it. A repeat is spared that."""
    idempotency = idempotency_of(call.store, call.header("Idempotency-Key"), runs.tag, runs.tag)
    receipt = idempotency.receipt(body)
    try:
        call.store.receipts.refuse_repeat(receipt)
        request, owner = settle(), hash_token(idempotency.token("owner"))
        guards.admit(call)
        run = runs.kind(
            id=idempotency.new_id(), request=request, owner_hash=owner, created_at=now()
        )
        runs.create(run, call.settings.max_simulations, guards.simulation_share(call), receipt)
        call.store.jobs.play_chunk()
    except Repeated as earlier:
        idempotency.repeats(earlier.receipt)
    shown = runs.load(idempotency.new_id()).show() | {"owner_token": idempotency.token("owner")}
    return reply(shown, 202, {"Location": f"/v1/{runs.tag}/{shown['id']}"})


def get(call: Call, runs: Runs, run_id: str) -> Response:
    stored, _ = _load(call, runs, run_id)
    if (wait := call.query()["wait"]) and not stored.run.ended:
        stored = call.store.notifier.wait(
            runs.key(run_id), lambda: runs.load(run_id), lambda latest: latest.run.ended, wait
        )
    return reply(stored.show())


def cancel(call: Call, runs: Runs, run_id: str) -> Response:
    _, caller = _load(call, runs, run_id)
    caller.require_owner()
    body = call.body(EmptyRequest) | call.query()
    idempotency = idempotency_of(call.store, call.header("Idempotency-Key"), "cancel")
    idempotency.receipt(body)  # only checks the key
    return reply(runs.cancel(run_id).show())


def delete(call: Call, runs: Runs, run_id: str) -> Response:
    _, caller = _load(call, runs, run_id)
    caller.require_owner()
    call.query()
    runs.delete(run_id)
    return no_content()


def _load(call: Call, runs: Runs, run_id: str) -> tuple[StoredRun, Caller]:
    stored = runs.load(run_id)
    return stored, identify(call, stored.run.owner_hash)
