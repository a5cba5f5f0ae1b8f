"""A registered player on a service."""

from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from random import Random
from threading import Event, Thread
from time import monotonic

from cardfold.client.addresses import path_of
from cardfold.client.games import Choose, RemoteGame, RemoteSeat
from cardfold.client.service import LONGEST_WAIT, Service
from cardfold.engine import Json, Problem

MOST_GAMES = 64  # that are played at once
QUEUE_SHARE = 0.25  # of a move's time, for which it waits for the caller's thread


class RemotePlayer:
    """From `Client.register` or `Client.player`. Keep `key` to come back as the same player."""

    def __init__(self, service: Service, key: str) -> None:
        self._service, self.key = service, key.strip()

    def __repr__(self) -> str:
        return f"<RemotePlayer {self.id} at {self._service.root}>"

    @property
    def id(self) -> str:
        return self.key.removeprefix("cf_")[:32]

    def me(self) -> Json:
        """`{id, name, totals, contests}`."""
        return self._service.get("/me", self.key)

    def games(self, status: str | None = None) -> Iterator[Json]:
        """Newest first."""
        return self._service.pages("/me/games", "games", self.key, status=status, limit=100)

    def turns(self, *, wait: float = 0) -> list[Json]:
        """The view of each game in which a move is owed."""
        reply = self._service.poll("/me/turns", self.key, wait, lambda reply: bool(reply["views"]))
        return list(reply["views"])

    def create(self, game: str, **fields: object) -> RemoteGame:
        """As its owner, and in its first human seat."""
        created = self._service.post("/games", {"game": game, **fields}, self.key)
        return RemoteGame(self._service, created["id"], created["owner_token"], created["tokens"])

    def join(self, game_id: str) -> RemoteSeat:
        joined = self._service.post(f"{path_of('games', game_id)}/seats", {}, self.key)
        return self._seat(joined)

    def seat(self, game_id: str) -> RemoteSeat:
        view = self._service.get(path_of("games", game_id), self.key)
        if view["seat"] is None:
            raise Problem("forbidden", f"This player has no seat in game {view['id']}.")
        return self._seat(view)

    def enter(self, contest_id: str, code: str, **fields: object) -> Json:
        path = f"{path_of('contests', contest_id)}/entrants"
        return self._service.post(path, {"entry_code": code, **fields}, self.key)

    def replace_key(self) -> str:
        self.key = str(self._service.post("/me/key", {}, self.key)["key"])
        return self.key

    def delete(self) -> None:
        self._service.delete("/me", self.key)

    def play(self, choose: Choose, rng: Random | None = None) -> None:
        """Move with `choose(view, rng)` until all its contests have ended.

        That is called in this thread, but for a turn that would run out of time in the queue.
        """
        rng = rng or Random()
        games = _Games(self, lambda seat: seat.play(partial(games.in_turn, choose), rng))
        games.run()

    def play_each(self, play_seat: Callable[[RemoteSeat], object]) -> None:
        """Likewise, call this in a thread for each game."""
        _Games(self, play_seat).run()

    def _seat(self, view: Json) -> RemoteSeat:
        return RemoteSeat(RemoteGame(self._service, view["id"]), view["seat"], self.key)


class _Games:
    """One thread looks for new games, and each game gets one. They hand work to the caller's."""

    def __init__(self, player: RemotePlayer, play_seat: Callable[[RemoteSeat], object]) -> None:
        self.player, self.play_seat, self.contest = player, play_seat, player._service.contest
        self.tasks: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self.playing, self.others, self.stopped = set[str](), set[str](), Event()

    def run(self) -> None:
        self._start(self._find_games)
        try:
            while task := self.tasks.get():
                task()
        finally:
            self.stopped.set()

    def _start(self, work: Callable[[], object]) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                (failed := Future[None]()).set_exception(error)
                self.tasks.put(failed.result)

        Thread(target=guarded, daemon=True).start()

    def in_turn(self, choose: Choose, view: Json, rng: Random) -> Mapping[str, object]:
        """Have the caller's thread choose, unless it is busy for too long."""
        answer = Future[Mapping[str, object]]()

        def task() -> None:
            if answer.set_running_or_notify_cancel():
                answer.set_result(choose(view, rng))

        self.tasks.put(task)
        futures.wait([answer], view["move_seconds"] and QUEUE_SHARE * view["move_seconds"])
        return choose(view, rng) if answer.cancel() else answer.result()

    def _find_games(self) -> None:
        wait = 0
        while not self.stopped.is_set():
            skip, began = ",".join([*self.playing, *self.others][:100]), monotonic()
            reply = self.player._service.get("/me/turns", self.player.key, wait=wait, skip=skip)
            views = reply["views"]
            may_have_ended = not self.playing or monotonic() - began < wait  # an end cuts it short
            if views and not self._take_on(views):
                self.stopped.wait(0.25)
            elif not views and may_have_ended and self._have_ended():
                break
            wait = 1 if views else min(2 * wait + 1, LONGEST_WAIT)  # an end may come between two
        while self.playing and not self.stopped.wait(0.02):
            pass
        self.tasks.put(None)

    def _take_on(self, views: list[Json]) -> bool:
        if self.contest:
            self.others |= {view["id"] for view in views if view["contest"] != self.contest}
        new = [view for view in views if view["id"] not in (*self.playing, *self.others)]
        for view in (new := new[: MOST_GAMES - len(self.playing)]):
            self.playing.add(view["id"])
            self._start(partial(self._play, self.player._seat(view)))
        return bool(new)

    def _play(self, seat: RemoteSeat) -> None:
        try:
            self.play_seat(seat)
        except Problem as problem:
            if problem.code not in ("not_found", "rules_failed", "damaged"):  # only that game's end
                raise
        self.playing.remove(seat.game.id)

    def _have_ended(self) -> bool:
        entered = self.player.me()["contests"]
        ours = (one for one in entered if self.contest in (None, one["id"]))
        return all(contest["status"] == "finished" for contest in ours)
