"""Queueing analyses, and reading their answers."""

from functools import partial

from flask import Blueprint, Response
from msgspec import to_builtins

from cardfold.engine import Json, invalid
from cardfold.engine.specs import Record
from cardfold.engine.values import as_json
from cardfold.input.requests import AnalysisRequest, ReplayRequest, why_not_analysable
from schemas.analyses import Analysis, CreatedAnalysis
from schemas.queries import RunQuery
from schemas.requests import GameReference
from service.api import pacing, runs
from service.api.call import Call
from service.api.callers import require_api_key
from service.api.history import record_of
from service.api.routing import Route

analyses = Blueprint("analyses", __name__)
ANALYSIS = "/v1/analyses/<id>"


@Route(
    analyses,
    "POST",
    "/v1/analyses",
    CreatedAnalysis,
    202,
    (ReplayRequest, GameReference),
    needs="key",
    refusals=(404, 409, 500),
)
def create_analysis(call: Call) -> Response:
    """Queue the analysis of a record, which may be cut short, or of a finished game."""
    require_api_key(call)
    body = _without_null_id(call.json())
    if isinstance(body, dict) and "game_id" in body:
        body, _ = call.body(GameReference), call.query()
        return runs.create(
            call, call.store.runs["analyses"], body, partial(_stored_record, call, body)
        )
    record, _ = AnalysisRequest.read(body), call.query()
    settle = partial(_legal_record, call, record)
    return runs.create(call, call.store.runs["analyses"], to_builtins(record), settle)


def _without_null_id(body: object) -> object:
    if isinstance(body, dict) and body.get("game_id") is None:
        return {name: value for name, value in body.items() if name != "game_id"}
    return body


def _stored_record(call: Call, body: Json) -> Record:
    game = call.store.log.load(body["game_id"])
    if why := why_not_analysable(game.table.game):
        raise invalid({"game_id": [why]})
    return AnalysisRequest.read(as_json(record_of(call.store, game)))


def _legal_record(call: Call, record: Record) -> Record:
    pacing.require_legal_moves(call, record)
    return record


@Route(analyses, "GET", ANALYSIS, Analysis, query=RunQuery, needs="optional token")
def get_analysis(call: Call, analysis_id: str) -> Response:
    """Its status, and the moves that have been judged so far."""
    return runs.get(call, call.store.runs["analyses"], analysis_id)


@Route(analyses, "POST", f"{ANALYSIS}/cancel", Analysis, needs="token")
def cancel_analysis(call: Call, analysis_id: str) -> Response:
    """Stop it, and keep the moves judged so far. Only its owner may. Safe to repeat."""
    return runs.cancel(call, call.store.runs["analyses"], analysis_id)


@Route(analyses, "DELETE", ANALYSIS, status=204, needs="token")
def delete_analysis(call: Call, analysis_id: str) -> Response:
    """Stop it, and remove it whole. Only its owner may."""
    return runs.delete(call, call.store.runs["analyses"], analysis_id)
