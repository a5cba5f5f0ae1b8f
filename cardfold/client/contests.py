"""A contest on a service."""

from collections.abc import Iterator

import cardfold
from cardfold.client.addresses import path_of
from cardfold.client.service import Service
from cardfold.engine import Json


class RemoteContest:
    """From `Client.create_contest` or `Client.contest`."""

    def __init__(
        self,
        service: Service,
        contest_id: str,
        owner_token: str | None,
        entry_code: str | None = None,
    ) -> None:
        self.id, self.owner_token, self.entry_code = contest_id, owner_token, entry_code
        self._service, self._path = service, path_of("contests", contest_id)

    def __repr__(self) -> str:
        return f"<RemoteContest {self.id} at {self._service.root}>"

    def view(self, *, wait: float = 0, after: int | None = None) -> Json:
        """With its `table`. Waits that long for its end, or for `games_done` to pass `after`."""

        def ready(view: Json) -> bool:
            return bool(
                view["status"] == "finished" or (after is not None and view["games_done"] > after)
            )

        return self._service.poll(self._path, None, wait, ready, after=after)

    def games(self) -> Iterator[Json]:
        """The finished ones."""
        return self._service.pages(f"{self._path}/games", "games", limit=1000)

    def start(self) -> Json:
        return self._service.post(f"{self._path}/start", {}, self.owner_token)

    def close(self) -> Json:
        return self._service.post(f"{self._path}/close", {}, self.owner_token)

    def delete(self) -> None:
        self._service.delete(self._path, self.owner_token)

    def recompute(self) -> list[Json]:
        """Its table, worked out here from its games' records, each of which is played again."""
        from cardfold.arena.standings import Outcome, Standings
        from cardfold.lookup import load_game

        games, view = list(self.games()), self.view()
        names = [row["name"] for row in view["table"]]
        standings = Standings(load_game(None, {"game": view["game"]}), len(names), view["seats"])
        for game in games:
            end = cardfold.replay(self._service.get(f"{path_of('games', game['id'])}/record"))
            result, lineup = end.result or {}, list(map(names.index, game["names"]))
            outcome = Outcome(lineup, result["winners"], end.payoffs(result), game["forfeits"])
            standings.add_games([outcome])
        counts = standings.counts()
        return [
            {"name": names[n], **rating, **counts[n]} for n, rating in standings.ratings().items()
        ]
