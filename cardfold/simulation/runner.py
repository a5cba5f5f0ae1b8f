"""The one runner of many deals on this machine's cores. Chunks come in order, however it ends."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache, partial
from threading import Event, get_ident

from cardfold import own_games
from cardfold.children import allow_open_files
from cardfold.games import BUILT_IN
from cardfold.machine import CORES
from cardfold.simulation.chunks import Chunk, Plan, Referee, refereeing, warm_up
from cardfold.simulation.pace import Pace
from cardfold.simulation.remote import RemoteReferee

MOST_NOTED = 2_000  # games in a chunk of each worker together, as their notes take room

Awaited = Callable[[], tuple[Chunk, float]]  # gives a chunk, and the seconds that it took


def run(plan: Plan, jobs: int, stop: Event) -> Generator[Chunk, None, None]:
    """What ends the run early is raised after all the deals before it. Close this to end it.

    Kernels let go of the GIL, so they play in threads. Python needs a process for each core.
    """
    loads_elsewhere = plan.game in BUILT_IN or own_games.source_of(plan.game)
    is_remote = jobs > 1 and loads_elsewhere and not (plan.fits_a_kernel or plan.functions)
    retired, closed = set[int](), Event()
    allow_open_files(64 + 3 * jobs)

    @cache
    def referee_of(thread: int) -> Referee | RemoteReferee:
        """Each thread has its own, whose deals are thus in order."""
        if not is_remote:
            return referees.enter_context(refereeing(plan, stop))
        remote = RemoteReferee(_with_time_to_share(plan, jobs), [stop, closed])
        hang_ups.callback(remote.hang_up)  # on all before any is waited for
        return referees.enter_context(closing(remote))

    def play(deals: range) -> tuple[Chunk, float]:
        if stop.is_set() or closed.is_set():
            return Chunk(), 0
        referee, began = referee_of(get_ident()), time.perf_counter()
        chunk = referee.play(deals, retired.copy())
        return chunk, time.perf_counter() - began

    with ExitStack() as referees, ExitStack() as hang_ups, ThreadPoolExecutor(jobs) as pool:
        if plan.fits_a_kernel:
            warm_up(plan.game)
        if plan.fits_a_kernel or is_remote:  # `result` is called when that chunk's turn comes
            chunks = _in_order(plan, lambda deals: pool.submit(play, deals).result, jobs)
        else:
            chunks = _in_order(plan, lambda deals: partial(play, deals), 1)
        try:
            for chunk in chunks:
                retired |= {n for n, one in chunk.reports.items() if one.retired_in is not None}
                yield chunk
        finally:
            closed.set()


def _in_order(plan: Plan, begin: Callable[[range], Awaited], workers: int) -> Iterator[Chunk]:
    deals, pace, begun = plan.spec.deals, Pace(), deque[tuple[int, Awaited]]()
    most = max(100, MOST_NOTED // workers) if plan.scribes else len(deals)
    while deals or begun:
        while deals and len(begun) < 2 * workers:
            size = min(most, pace.next_size(len(deals), workers))
            begun.append((size, begin(deals[:size])))
            deals = deals[size:]
        size, awaited = begun.popleft()
        chunk, seconds = awaited()
        if chunk.games:
            yield chunk
        if chunk.error:
            raise chunk.error
        if chunk.games < size:
            return
        pace.learn(size, seconds)


def _with_time_to_share(plan: Plan, jobs: int) -> Plan:
    """A bot that has to wait for a core is late through no fault of its own."""
    if jobs <= CORES or not (seconds := plan.policy.move_seconds):
        return plan
    return plan._replace(policy=plan.policy._replace(move_seconds=seconds * jobs / CORES))
