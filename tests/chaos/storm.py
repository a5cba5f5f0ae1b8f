"""One run of chaos, and its checks."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from random import Random

from service.clock import now
from service.settings import Settings
from service.storage import Store
from service.store.vitals import WORKERS
from tests.chaos.players import Players
from tests.chaos.proxy import Proxy
from tests.servers import RedisServer, Web, until, worker
from tests.simulation.helpers import summary_of

SIMULATION = {"game": "war", "players": 2, "seed": "chaos", "games": 600_000}
LONGEST_STALL = 10


class Storm:
    def __init__(self, stack, folder, seed, drop_a_write):
        enter, durable = stack.enter_context, ("--appendonly", "yes", "--appendfsync", "always")
        redis = enter(RedisServer(folder / "redis", *durable))
        self.proxy = enter(closing(Proxy(redis.port, seed, drop_a_write)))
        self.targets = {queue: enter(worker(folder, self.proxy.url, queue)) for queue in WORKERS}
        webs = [enter(Web(folder, self.proxy.url)) for _ in range(2)]
        self.targets |= {"redis": redis, "web 0": webs[0], "web 1": webs[1]}
        self.store, self.rng = Store(Settings(redis.url)), Random(seed)
        # A client that lost the false reply would send the move again, and so mend the store.
        self.players = Players(
            [web.url for web in webs],
            seed,
            0 if drop_a_write else 0.03,
            with_a_ladder=not drop_a_write,
        )
        self.kills, self.stalls, self.summaries = Counter(), [0], []

    def simulate(self):
        while not self.players.stop.is_set():
            shown = self.players.send("POST", "/v1/simulations", SIMULATION)
            path = f"/v1/simulations/{shown['id']}?wait=5"
            until(
                lambda path=path: (
                    self.players.send("GET", path)["games_done"] == SIMULATION["games"]
                ),
                180,
            )
            self.summaries.append(self.players.send("GET", path)["summary"])

    def kill(self, times):
        rounds = (self.rng.sample(sorted(self.targets), len(self.targets)) for _ in range(times))
        for name in [name for names in rounds for name in names][:times]:
            self.players.let_play(self.rng.randint(1, 40))
            self.targets[name].kill()
            self.kills[name.split()[0]] += 1
            self._restart(name)

    def _restart(self, name):
        stalled = until(self._lose_jobs) if name == "bots" else {}
        self.targets[name].start()
        began = time.monotonic()
        for game_id, seq in stalled.items():
            until(lambda i=game_id, seq=seq: self.store.log.load(i).table.seq > seq, 60)
            self.stalls.append(time.monotonic() - began)
        if name.startswith("web"):
            until(self.targets[name].health)
        if name == "simulations":  # let it get into a chunk, or it would only ever die starting
            done = self.store.vitals.counts(["simulations"])["games_simulated"]
            until(lambda: self.store.vitals.counts(["simulations"])["games_simulated"] > done, 180)

    def _lose_jobs(self):
        """The games that wait for a bot, whose jobs are lost as well."""
        games = map(self.store.log.load, self.store.indexes.until("due_since", now()))
        stalled = {game.id: game.table.seq for game in games}
        self.store.redis.delete(*(queue.key for queue in self.store.jobs.queues.values()))
        return stalled

    def faults(self):
        found, undisturbed = self.players.faults(), summary_of(SIMULATION)
        found += ["a summary differs" for summary in self.summaries if summary != undisturbed]
        found += [f"a game stalled for {s:.1f} s" for s in self.stalls if s > LONGEST_STALL]
        return found + self.players.faults_in_store(self.store.url)

    def figures(self):
        return {
            "kills": dict(self.kills),
            "connections to Redis cut after a write": self.proxy.cuts,
            "replies to clients lost": self.players.lost_replies,
            "moves acknowledged": self.players.moves,
            "games with humans": len(self.players.acknowledged),
            "games of bots": len(self.players.of_bots),
            "games of a contest": self.players.ladder and self.players.ladder.games,
            "simulations": len(self.summaries),
            "longest stall after the workers' return, in seconds": round(max(self.stalls), 1),
        }


def run(folder, kills, seed, drop_a_write=False):
    """The figures and the faults. The seed fixes the games and the order of kills, not timing."""
    with ExitStack() as stack:
        storm = Storm(stack, folder, seed, drop_a_write)
        with ThreadPoolExecutor(8) as pool:
            tasks = storm.players.start(pool)
            tasks += [pool.submit(storm.simulate)] if kills else []
            try:
                until(lambda: storm.players.moves)
                storm.kill(kills)
            finally:
                storm.players.stop.set()
        for task in tasks:
            task.result()
        return storm.figures(), storm.faults()
