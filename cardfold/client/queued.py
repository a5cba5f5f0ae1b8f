"""A simulation or an analysis on a service."""

from math import inf
from typing import ClassVar

from cardfold.client.addresses import path_of
from cardfold.client.service import Service
from cardfold.engine import Json
from cardfold.engine.errors import Problem


class _RemoteRun:
    _noun: ClassVar[str]
    _route: ClassVar[str]

    def __init__(self, service: Service, run_id: str, owner_token: str | None) -> None:
        self.id, self.owner_token = run_id, owner_token
        self._service, self._path = service, path_of(self._route, run_id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id} at {self._service.root}>"

    def progress(self, *, wait: float = 0) -> Json:
        """Its `status` and what is done so far, after waiting that long for its end."""
        return self._service.poll(self._path, None, wait, _has_ended)

    def cancel(self) -> Json:
        """Stop it, and give its progress."""
        return self._service.post(f"{self._path}/cancel", {}, self.owner_token)

    def delete(self) -> None:
        self._service.delete(self._path, self.owner_token)

    def _at_the_end(
        self,
    ) -> Json:
        ended = self.progress(wait=inf)
        if ended["status"] == "failed":
            raise Problem("failed", f"The {self._noun} failed. {ended['error']}")
        return ended


class RemoteSimulation(_RemoteRun):
    """From `Client.simulate` or `Client.simulation`."""

    _noun, _route = "simulation", "simulations"

    @property
    def summary(self) -> Json:
        """Waits for the end. If it has failed, raises a Problem with the code `failed`."""
        summary: Json = self._at_the_end()["summary"]
        return summary


class RemoteAnalysis(_RemoteRun):
    """From `Client.analyse` or `Client.analysis`."""

    _noun, _route = "analysis", "analyses"

    @property
    def moves(self) -> list[Json]:
        """Waits for the end. If it has failed, raises a Problem with the code `failed`."""
        moves: list[Json] = self._at_the_end()["moves"]
        return moves


def _has_ended(run: Json) -> bool:
    return run["status"] not in ("queued", "running")
