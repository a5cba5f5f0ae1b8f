"""A simulation on a service."""

from math import inf

from cardfold.client.transport import Transport, path_of
from cardfold.engine import Json
from cardfold.engine.errors import Problem


class RemoteSimulation:
    """From `Client.simulate` or `Client.simulation`."""

    def __init__(self, transport: Transport, simulation_id: str, owner_token: str | None) -> None:
        self.id, self.owner_token = simulation_id, owner_token
        self._transport, self._path = transport, path_of("simulations", simulation_id)

    def __repr__(self) -> str:
        return f"<RemoteSimulation {self.id} at {self._transport.root}>"

    def progress(self, *, wait: float = 0) -> Json:
        """Its `status`, `games_done` and `summary` so far, after waiting that long for its end."""
        return self._transport.poll(self._path, None, wait, _has_ended)

    @property
    def summary(self) -> Json:
        """Waits for the end. If it has failed, raises a Problem with the code `failed`."""
        ended = self.progress(wait=inf)
        if ended["status"] == "failed":
            raise Problem("failed", f"The simulation failed. {ended['error']}")
        summary: Json = ended["summary"]
        return summary

    def cancel(self) -> Json:
        """Stop it, and give its progress."""
        return self._transport.post(f"{self._path}/cancel", {}, self.owner_token)

    def delete(self) -> None:
        self._transport.delete(self._path, self.owner_token)


def _has_ended(simulation: Json) -> bool:
    return simulation["status"] not in ("queued", "running")
