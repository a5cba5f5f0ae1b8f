"""The HTTP API from Python."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

from cardfold.client import many
from cardfold.client.addresses import path_of
from cardfold.client.contests import RemoteContest
from cardfold.client.games import Choose, RemoteGame, RemoteSeat
from cardfold.client.players import RemotePlayer
from cardfold.client.queued import RemoteAnalysis, RemoteSimulation
from cardfold.client.service import Service
from cardfold.engine import Json
from cardfold.input.from_python import as_text

__all__ = [
    "Client",
    "RemoteAnalysis",
    "RemoteContest",
    "RemoteGame",
    "RemotePlayer",
    "RemoteSeat",
    "RemoteSimulation",
]


class Client:
    """A service. It can be shared among threads, and pickled with all that it gives.

    `api_key` is by default CARDFOLD_API_KEY, and `operator_key` CARDFOLD_OPERATOR_KEY or else
    `api_key`. A request is tried again for `retry_seconds` after its first failure. A reply that
    is `timeout` seconds late counts as lost. With a `contest`, its players are absent from others.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        operator_key: str | None = None,
        retry_seconds: float = 90,
        timeout: float = 30,
        contest: str | None = None,
    ) -> None:
        key = os.environ.get("CARDFOLD_API_KEY", "") if api_key is None else api_key
        operator_key = operator_key or os.environ.get("CARDFOLD_OPERATOR_KEY") or key
        self._service = Service(url, key, operator_key, retry_seconds, timeout)
        self._service.contest = contest

    def __repr__(self) -> str:
        return f"<Client of {self._service.root}>"

    def rules(self, game: str | None = None) -> Json:
        """The players, bots and options of a game, or of all."""
        return self._service.get("/rules" if game is None else path_of("rules", game))

    def create(self, game: str, **fields: object) -> RemoteGame:
        """The fields are those of `POST /v1/games`."""
        created = self._service.post("/games", {"game": game, **fields})
        return RemoteGame(self._service, created["id"], created["owner_token"], created["tokens"])

    def game(
        self, id: str, *, owner_token: str | None = None, tokens: Sequence[str | None] = ()
    ) -> RemoteGame:
        """One that exists already."""
        return RemoteGame(self._service, id, owner_token, tokens)

    def lobby(self) -> Iterator[Json]:
        """The view of each listed game with an open seat, newest first."""
        return self._service.pages("/games", "games", limit=100)

    def register(self, name: str) -> RemotePlayer:
        return self.player(self._service.post("/players", {"name": name})["key"])

    def player(self, key: str) -> RemotePlayer:
        """One who has registered already."""
        return RemotePlayer(self._service, key)

    def create_contest(self, name: str, game: str, seats: int, **fields: object) -> RemoteContest:
        """The fields are those of `POST /v1/contests`."""
        made = self._service.post(
            "/contests", {"name": name, "game": game, "seats": seats, **fields}
        )
        return RemoteContest(self._service, made["id"], made["owner_token"], made["entry_code"])

    def contest(self, id: str, *, owner_token: str | None = None) -> RemoteContest:
        """One that exists already."""
        return RemoteContest(self._service, id, owner_token)

    def contests(self) -> Iterator[Json]:
        """The listed ones, newest first."""
        return self._service.pages("/contests", "contests", limit=100)

    def feed(
        self, after: str | None = None, *, wait: float = 0, limit: int = 100, events: bool = False
    ) -> Iterator[Json]:
        """Pages of finished games, `{games, next, more}`, until none comes within `wait` seconds.

        Store a page's `next` together with what you made of its games, and pass it as `after`.
        """
        query = {"limit": limit, "events": bool(events)}
        while True:
            page = self._service.poll("/feed", None, wait, _has_games, after=after, **query)
            after, goes_on = page["next"], page["more"] or (wait and page["games"])
            yield page
            if not goes_on:
                return

    def views(self, of: Iterable[RemoteGame | RemoteSeat], *, wait: float = 0) -> list[Json]:
        """`{id, view, problem}` for each. Waits until any seat has to move, or any game ends."""
        watchers = list(of)
        return many.views(self._service, watchers, [None] * len(watchers), wait)

    def play(
        self, seats: Iterable[RemoteSeat], choose: Choose, rng: Random | None = None
    ) -> list[Json]:
        """Play all these seats at once with `choose(view, rng)`, and give each one's result."""
        return many.play(self._service, list(seats), choose, rng or Random())

    def replay(
        self, record: Mapping[str, object], *, at: int | None = None, seat: int | None = None
    ) -> Json:
        """What `POST /v1/replays` gives, with all the events."""
        replayed = self._service.post("/replays", record, at=at, seat=seat, limit=1000)
        if replayed.pop("more"):
            query = {"at": at, "seat": seat, "after": len(replayed["events"])}
            rest = self._service.send(
                "POST", "/replays", None, query, as_text(record), "application/x-ndjson"
            )
            replayed["events"] += map(json.loads, rest.content.splitlines())
        return replayed

    def simulate(self, game: str, **fields: object) -> RemoteSimulation:
        """Queue one. The fields are those of `POST /v1/simulations`."""
        queued = self._service.post("/simulations", {"game": game, **fields})
        return RemoteSimulation(self._service, queued["id"], queued["owner_token"])

    def simulation(self, id: str, *, owner_token: str | None = None) -> RemoteSimulation:
        """One that exists already."""
        return RemoteSimulation(self._service, id, owner_token)

    def analyse(self, game: Mapping[str, object] | RemoteGame | str) -> RemoteAnalysis:
        """Queue the analysis of a record, or of a finished game or its id."""
        named = game.id if isinstance(game, RemoteGame) else game
        body = {"game_id": named} if isinstance(named, str) else named
        queued = self._service.post("/analyses", body)
        return RemoteAnalysis(self._service, queued["id"], queued["owner_token"])

    def analysis(self, id: str, *, owner_token: str | None = None) -> RemoteAnalysis:
        """One that exists already."""
        return RemoteAnalysis(self._service, id, owner_token)


def _has_games(page: Json) -> bool:
    return bool(page["games"])
