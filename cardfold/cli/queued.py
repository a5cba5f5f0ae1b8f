"""`--url`: a simulation queued on a service, and followed from here."""

from collections.abc import Callable

from cardfold.client import Client
from cardfold.engine import Json


def simulate(request: Json, url: str, progress: Callable[[int], None]) -> Json:
    """Its summary. Ctrl-C cancels it, and gives the summary so far."""
    run = Client(url).simulate(**request)
    try:
        while (latest := run.progress(wait=0.5))["status"] in ("queued", "running"):
            progress(latest["games_done"])
    except KeyboardInterrupt:
        run.cancel()
    return run.summary
