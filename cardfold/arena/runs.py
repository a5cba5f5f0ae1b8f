"""A run of many deals on this machine's cores. Its chunks come in order, however it ends."""

import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from threading import Event

from cardfold.arena.guest import Policy, guests_among
from cardfold.arena.jobs import EXIT_SECONDS, Jobs, sources_of
from cardfold.arena.own_bot import is_own
from cardfold.arena.referee import Chunk, Plan, Referee
from cardfold.engine import Json
from cardfold.games import BUILT_IN, GAMES
from cardfold.simulation import chunks
from cardfold.simulation.pace import Pace

Play = Callable[[int, int, Collection[int]], Chunk]  # as a referee's
Timed = tuple[Chunk, float]


def simulation(request: Json, policy: Policy, files: Collection[str] = ()) -> Plan:
    return Plan(request, request["players"], [partial(chunks.lineups, request)], policy, files)


def play(plan: Plan, jobs: int, stop: Event) -> Generator[Chunk, None, None]:
    """What ends the run early is raised after all the deals before it. Close this to end it."""
    game = GAMES[plan.request["game"]]
    has_own = any(is_own(entrant["kind"]) for entrant in plan.entrants)
    has_functions = any("function" in entrant for entrant in plan.entrants)
    loads_elsewhere = not has_functions and (game in BUILT_IN or sources_of(plan))
    with ExitStack() as stack:
        if game.kernel and not has_own and not plan.files:
            chunks.warm_up(game)
            pool = _Pool(stack, jobs, partial(_on_kernel, plan))  # kernels let go of the GIL
        elif jobs > 1 and loads_elsewhere:
            referees = Jobs(plan)
            pool = _Pool(stack, jobs, referees.play, referees.stop)
            stack.callback(referees.close)
        else:
            guests = stack.enter_context(guests_among(plan.entrants, plan.policy, stop))
            pool = _Pool(stack, 0, Referee(plan, guests, stop).play)
        yield from pool.in_order(plan.request["first_deal"], plan.request["games"], stop)


def _on_kernel(plan: Plan, first_deal: int, games: int, retired: Collection[int]) -> Chunk:
    seatings = (seating(first_deal, games) for seating in plan.seatings)
    on_kernel = partial(chunks.on_kernel, plan.request, plan.entrants, first_deal, games)
    return Chunk(games, list(map(on_kernel, seatings)))


class _Pool:
    """Without threads, the caller's own plays."""

    def __init__(
        self, stack: ExitStack, threads: int, play: Play, hurry: Callable[[], None] = lambda: None
    ) -> None:
        self.threads, self.play, self.hurry = threads, play, hurry
        self.retired: frozenset[int] = frozenset()
        self.executor = ThreadPoolExecutor(threads or 1)
        stack.callback(self.executor.shutdown, cancel_futures=True)

    def in_order(self, deal: int, games: int, stop: Event) -> Iterator[Chunk]:
        pace, end = Pace(), deal + games
        playing: deque[tuple[int, Future[Timed]]] = deque()
        while True:
            while deal < end and len(playing) < (2 * self.threads or 1) and not stop.is_set():
                size = pace.next_size(end - deal, self.threads or 1)
                playing.append((size, self._submit(deal, size)))
                deal += size
            if not playing or not self._awaited(playing[0][1], stop):
                return
            size, future = playing.popleft()
            chunk, seconds = future.result()
            self.retired |= {n for n, one in chunk.conduct.items() if one.retired_in is not None}
            if chunk.games:
                yield chunk
            if chunk.error:
                raise chunk.error
            if chunk.games < size:
                return
            pace.learn(size, seconds)

    def _submit(self, first_deal: int, games: int) -> Future[Timed]:
        if self.threads:
            return self.executor.submit(self._timed, first_deal, games)
        done: Future[Timed] = Future()
        done.set_result(self._timed(first_deal, games))
        return done

    def _timed(self, first_deal: int, games: int) -> Timed:
        began = time.perf_counter()
        return self.play(first_deal, games, self.retired), time.perf_counter() - began

    def _awaited(self, future: Future[Timed], stop: Event) -> bool:
        while not stop.is_set():
            if wait([future], timeout=0.1).done:
                return True
        self.hurry()
        return not future.cancel() and bool(wait([future], timeout=EXIT_SECONDS).done)
