"""A game on a service, as a spectator or its owner sees it, and as one of its seats does."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random

from cardfold.client.addresses import path_of
from cardfold.client.refusals import OVERTAKEN
from cardfold.client.service import LONGEST_WAIT, Service
from cardfold.engine import Json
from cardfold.engine.errors import IllegalMove, InvalidInput, Problem
from cardfold.input.from_python import as_sent

Choose = Callable[[Json, Random], Mapping[str, object]]

PAGE = 1000
RECONNECT_SECONDS = 0.5


class Watcher:
    """What anyone can ask of a game. The token, if any, decides how much they are shown."""

    def __init__(self, service: Service, game_id: str, token: str | None) -> None:
        self._service, self._id, self._token = service, game_id, token
        self._path = path_of("games", game_id)

    def view(self, *, wait: float = 0, after: int | None = None) -> Json:
        """Waits that many seconds at most: for your turn, or for `seq` to be above `after`."""
        return self._service.poll(
            self._path, self._token, wait, lambda view: ends_wait(view, after), after=after
        )

    def events(self, *, after: int = 0) -> list[Json]:
        """All those so far."""
        events: list[Json] = []
        while True:
            page = self._service.get(f"{self._path}/events", self._token, after=after, limit=PAGE)
            events += page["events"]
            if not page["more"]:
                return events
            after = events[-1]["seq"]

    def stream(self, *, after: int = 0) -> Iterator[Json]:
        """The past events and then live ones, to the game's end: each once, and in order."""
        last_type = None
        while True:
            resumed_at = after
            try:
                for line in self._service.lines(f"{self._path}/stream", self._token, after=after):
                    if line.startswith(b"data:"):
                        event = json.loads(line.removeprefix(b"data:"))
                        after, last_type = event["seq"], event["type"]
                        yield event
            except Problem as problem:
                if (last_type, problem.code) != ("seat_left", "unauthorized"):
                    raise
                return  # it was this seat that left
            if last_type == "game_finished" or (after == resumed_at and self._ended_at(after)):
                return
            time.sleep(RECONNECT_SECONDS if after == resumed_at else 0)

    def replay(self, *, at: int | None = None, seat: int | None = None) -> Json:
        """The view after event `at`. Once the game is over, also as any `seat` saw it."""
        return self._service.get(f"{self._path}/replay", self._token, at=at, seat=seat)

    def record(self) -> Json:
        """Of a finished game."""
        return self._service.get(f"{self._path}/record", self._token)

    def _ended_at(self, seq: int) -> bool:
        view = self.view()
        return bool(view["status"] == "finished" and view["seq"] <= seq)

    def _post(self, action: str, body: object, token: str | None, **query: float) -> Json:
        return self._service.post(f"{self._path}/{action}", body, token, **query)


class RemoteGame(Watcher):
    """From `Client.create` or `Client.game`. Keep `id` and the tokens to come back to it."""

    def __init__(
        self,
        service: Service,
        game_id: str,
        owner_token: str | None = None,
        tokens: Sequence[str | None] = (),
    ) -> None:
        super().__init__(service, game_id, None)
        self.id, self.owner_token, self.tokens = game_id, owner_token, list(tokens)

    def __repr__(self) -> str:
        return f"<RemoteGame {self.id} at {self._service.root}>"

    def seat(self, number: int, token: str | None = None) -> "RemoteSeat":
        """A human's seat. It needs its `token` unless that is among `tokens`."""
        held = {seat: one for seat, one in enumerate(self.tokens) if one}
        if not (token := token or held.get(number)):
            raise InvalidInput(f"There is no token here for seat {number!r}, only for {[*held]}.")
        return RemoteSeat(self, int(number), token)

    def join(self, name: str | None = None) -> "RemoteSeat":
        """Take the first open seat."""
        joined = self._post("seats", {"name": name}, None)
        return self.seat(joined["seat"], joined["token"])

    def start(self, bot: str = "random") -> Json:
        """As the owner, fill the open seats."""
        return self._post("start", {"bot": bot}, self.owner_token)

    def autoplay(self, seat: int, bot: str) -> Json:
        """As the owner, let a bot stand in for an absent human."""
        return self._post("autoplay", {"seat": seat, "bot": bot}, self.owner_token)

    def delete(self) -> None:
        """As the owner."""
        self._service.delete(self._path, self.owner_token)


class RemoteSeat(Watcher):
    """From `RemoteGame.seat` or `RemoteGame.join`."""

    def __init__(self, game: RemoteGame, number: int, token: str) -> None:
        super().__init__(game._service, game.id, token)
        self.game, self.number, self.token = game, number, token

    def __repr__(self) -> str:
        return f"<RemoteSeat {self.number} of {self.game.id} at {self._service.root}>"

    def move(self, move: Mapping[str, object]) -> Json:
        """Gives the view after it, or raises IllegalMove."""
        return self._post("moves", move, self.token)

    def play(self, choose: Choose, rng: Random | None = None) -> Json:
        """Make each move with `choose(view, rng)` to the game's end, and give the result."""
        rng, view = rng or Random(), self.view()
        while view["status"] != "finished":
            moved = view["legal_moves"] and self._try(decision(choose, view, rng), LONGEST_WAIT)
            view = moved or self.view(wait=LONGEST_WAIT)
        result: Json = view["result"]
        return result

    def autoplay(self, bot: str | None) -> Json:
        """Let a bot play this seat, or with None take it back."""
        return self._post("autoplay", {"bot": bot}, self.token)

    def leave(self) -> Json:
        """Before the deal. The token is then void."""
        return self._post("leave", {}, self.token)

    def rematch(self) -> "RemoteSeat":
        """This seat in the next game, to which all tokens carry over."""
        asked, game = self._post("rematch", {}, self.token), self.game
        following = RemoteGame(self._service, asked["id"], game.owner_token, game.tokens)
        return following.seat(asked["seat"], asked["token"])

    def _try(self, move: object, wait: float = 0) -> Json | None:
        """The view after a move, or None if the game has gone on without it."""
        try:
            return self._post("moves", move, self.token, wait=wait)
        except IllegalMove as refusal:
            if refusal.code not in OVERTAKEN:
                raise
        return None


def decision(choose: Choose, view: Json, rng: Random) -> object:
    """A bot's move, tied to the turn that it was chosen for."""
    turn = view["turn"]  # the bot is free to change its view
    move = as_sent(choose(view, rng))
    return move | {"turn": turn} if isinstance(move, dict) else move


def ends_wait(view: Json, after: int | None) -> bool:
    is_news = view["legal_moves"] if after is None else view["seq"] > after
    return bool(is_news or view["status"] == "finished")
