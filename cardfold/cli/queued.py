"""`--url`: a simulation queued on a service, and followed from here."""

import sys

from cardfold.cli.session import Session
from cardfold.client import Client, RemoteSimulation
from cardfold.engine import Json
from cardfold.engine.errors import Problem
from cardfold.engine.specs import SimulationSpec
from cardfold.engine.values import as_json
from cardfold.simulation.summary import summarise
from cardfold.simulation.tally import Tally


def simulate_on(session: Session, spec: SimulationSpec, url: str) -> Json:
    """The summary of all that was played. A signal cancels the rest."""
    summary, before = summarise(spec, Tally()), session.games
    with session.holding_failure():
        queued = _submit(session, spec, url)
        while queued:
            latest = queued.cancel() if session.stop.is_set() else queued.progress(wait=0.5)
            summary, session.games = latest["summary"], before + latest["games_done"]
            session.progress(session.games)
            if latest["status"] not in ("queued", "running"):
                return queued.summary  # which raises if it failed
    return summary


def _submit(session: Session, spec: SimulationSpec, url: str) -> RemoteSimulation | None:
    """Wait for room, however long that takes. The client alone would give up."""
    client, has_told = Client(url, retry_seconds=5), False
    while not session.stop.is_set():
        try:
            queued = client.simulate(**as_json(spec))
            return Client(url).simulation(queued.id, owner_token=queued.owner_token)
        except Problem as problem:
            if problem.code != "rate_limited":
                raise
            if not has_told:
                print(f"Waiting for the service: {problem}", file=sys.stderr)
            has_told = True
            session.stop.wait(problem.retry_after)
    return None
