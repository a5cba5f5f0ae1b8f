"""Every error, whatever its source, as a problem report."""

import json
import logging

from flask import Response, request
from redis.exceptions import OutOfMemoryError, RedisError
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound, RequestEntityTooLarge

from cardfold.engine.errors import Problem
from schemas.problems import report_of, status_of
from service.games import own_rules

MEDIA_TYPE = "application/problem+json"
log = logging.getLogger(__name__)


def report(error: Exception) -> Response:
    problem = _as_problem(error)
    status = status_of(problem)
    response = Response(json.dumps(report_of(problem)) + "\n", status, content_type=MEDIA_TYPE)
    if status in (429, 503):
        response.headers["Retry-After"] = str(problem.retry_after)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _as_problem(error: Exception) -> Problem:
    logged = {"facts": {"request_id": request.environ.get("cardfold.request_id")}}
    match error:
        case Problem():
            return error
        case NotFound():
            return Problem("not_found", "There is nothing at this path. /docs lists the routes.")
        case MethodNotAllowed():
            allowed = ", ".join(sorted(error.valid_methods or ()))
            return Problem("method_not_allowed", f"This path takes {allowed}.")
        case RequestEntityTooLarge():
            most = (request.max_content_length or 0) // 1024
            return Problem("too_large", f"A body may have at most {most} KiB.")
        case HTTPException():
            return Problem("malformed_request", error.description or error.name)
        case OutOfMemoryError():
            return Problem(
                "storage_full", "The store is full. Nothing was changed.", retry_after=60
            )
        case RedisError():
            # Only the kind is logged, as the text can quote a command, and so a seed.
            log.warning("Redis failed with %s", type(error).__name__, extra=logged)
            return Problem("storage_unavailable", "The store does not answer. Try again shortly.")
    if failure := own_rules.failure(error):
        return failure
    log.error("A request failed", exc_info=error, extra=logged)
    return Problem("internal_error", "This is our fault. The log has it under the X-Request-Id.")
