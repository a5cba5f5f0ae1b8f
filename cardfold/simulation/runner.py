"""The one runner of many deals on this machine's cores. Chunks come in order, however it ends."""

import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Event

from cardfold import own_games
from cardfold.games import BUILT_IN
from cardfold.machine import CORES
from cardfold.simulation.chunks import Chunk, Plan, Referee, refereeing, warm_up
from cardfold.simulation.pace import Pace
from cardfold.simulation.processes import EXIT_SECONDS, Referees

Play = Callable[[range, Collection[int]], Chunk]  # as a referee's
Timed = tuple[Chunk, float]


def run(plan: Plan, jobs: int, stop: Event) -> Generator[Chunk, None, None]:
    """What ends the run early is raised after all the deals before it. Close this to end it."""
    loads_elsewhere = plan.game in BUILT_IN or own_games.source_of(plan.game)
    with ExitStack() as stack:
        if plan.fits_a_kernel:
            warm_up(plan.game)
            pool = _Pool(stack, jobs, Referee(plan, {}, stop).play)  # kernels let go of the GIL
        elif jobs > 1 and loads_elsewhere and not plan.functions:
            referees = Referees(_with_time_to_share(plan, jobs))
            pool = _Pool(stack, jobs, referees.play, referees.stop)
            stack.callback(referees.close)
        else:
            pool = _Pool(stack, 0, stack.enter_context(refereeing(plan, stop)).play)
        yield from pool.in_order(plan.spec.deals, stop)


def _with_time_to_share(plan: Plan, jobs: int) -> Plan:
    """A bot that has to wait for a core is late through no fault of its own."""
    if jobs <= CORES or not (seconds := plan.policy.move_seconds):
        return plan
    return plan._replace(policy=plan.policy._replace(move_seconds=seconds * jobs / CORES))


class _Pool:
    """Without threads, the caller's own plays."""

    def __init__(
        self, stack: ExitStack, threads: int, play: Play, hurry: Callable[[], None] = lambda: None
    ) -> None:
        self.threads, self.play, self.hurry = threads, play, hurry
        self.retired: frozenset[int] = frozenset()
        self.executor = ThreadPoolExecutor(threads or 1)
        stack.callback(self.executor.shutdown, cancel_futures=True)

    def in_order(self, deals: range, stop: Event) -> Iterator[Chunk]:
        pace = Pace()
        playing: deque[tuple[int, Future[Timed]]] = deque()
        while True:
            while deals and len(playing) < (2 * self.threads or 1) and not stop.is_set():
                size = pace.next_size(len(deals), self.threads or 1)
                playing.append((size, self._submit(deals[:size])))
                deals = deals[size:]
            if not playing or not self._awaited(playing[0][1], stop):
                return
            size, future = playing.popleft()
            chunk, seconds = future.result()
            self.retired |= {n for n, one in chunk.reports.items() if one.retired_in is not None}
            if chunk.games:
                yield chunk
            if chunk.error:
                raise chunk.error
            if chunk.games < size:
                return
            pace.learn(size, seconds)

    def _submit(self, deals: range) -> Future[Timed]:
        if self.threads:
            return self.executor.submit(self._timed, deals)
        done: Future[Timed] = Future()
        done.set_result(self._timed(deals))
        return done

    def _timed(self, deals: range) -> Timed:
        began = time.perf_counter()
        return self.play(deals, self.retired), time.perf_counter() - began

    def _awaited(self, future: Future[Timed], stop: Event) -> bool:
        while not stop.is_set():
            if wait([future], timeout=0.1).done:
                return True
        self.hurry()
        return not future.cancel() and bool(wait([future], timeout=EXIT_SECONDS).done)
