"""Games go on while a cluster's slots move, its primaries change, and the queues are lost."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from service import keys
from tests.chaos.players import Players
from tests.client import Game
from tests.cluster import Cluster
from tests.servers import Web, until, worker

KEY = "chaos"
SIMULATION = {"game": "war", "players": 2, "seed": "chaos", "games": 1_000}


class Upsets:
    def __init__(self, stack, folder, seed):
        self.cluster = cluster = Cluster(stack, folder, has_replicas=True, node_timeout=3_000)
        settings = {"CARDFOLD_QUEUE_URL": cluster.queue.url, "CARDFOLD_ALLOW_VOLATILE_REDIS": ""}
        settings |= {"CARDFOLD_PACK_AFTER_SECONDS": 0, "CARDFOLD_OPERATOR_KEY": KEY}
        for queue in ("bots", "simulations"):
            stack.enter_context(worker(folder, cluster.url, queue, **settings))
        web = stack.enter_context(Web(folder, cluster.url, **settings))
        # A read can show a bot's move that is unconfirmed, and so is lost and then made again.
        self.players = Players([web.url], seed, passing=["not_your_turn"])
        self.rng, self.bystanders, self.fed, self.cursor = Random(seed), [], [], ""

    def move_slots(self):
        for tag in (*self.rng.sample(keys.TAGS, 8), keys.SERVICE, keys.SIMULATIONS):
            self.cluster.move(tag)
            self.players.let_play(3)

    def fail_over(self):
        self.cluster.fail_over(self.rng.choice(keys.TAGS))

    def kill_a_primary(self):
        """The one with what all games share. A game elsewhere goes on without one refusal."""
        victim = self.cluster.primary_of(keys.SERVICE)
        while self.cluster.primary_of((bystander := self._new_game()).id[0]) is victim:
            pass
        victim.kill()
        bystander.play(moves=3)
        until(lambda: self.cluster.primary_of(keys.SERVICE) is not victim, 60)
        bystander.play(moves=3)
        victim.start()

    def lose_the_queues(self):
        self.cluster.queue.kill()
        self._new_game().play(moves=2)
        self._simulate()
        self.cluster.queue.start()
        self._simulate()

    def _new_game(self):
        body = {"game": "twelve_days", "players": ["human", "random", "random"]}
        created = self.players.send("POST", "/v1/games", body | {"move_seconds": 10_000})
        self.bystanders.append(created["id"])
        return Game(self.players.apis[0], created)

    def _simulate(self):
        path = f"/v1/simulations/{self.players.send('POST', '/v1/simulations', SIMULATION)['id']}"
        until(lambda: self.players.send("GET", f"{path}?wait=5")["status"] == "finished", 60)

    def follow_the_feed(self):
        while not self.players.stop.is_set():
            self.read_the_feed(wait=1)

    def read_the_feed(self, wait=0):
        after = self.cursor and f"&after={self.cursor}"
        path = f"/v1/feed?limit=1000&wait={wait}{after}"
        page = self.players.send("GET", path, headers={"X-API-Key": KEY})
        self.fed += [game["id"] for game in page["games"] if game["record"]]
        self.cursor = page["next"]

    def faults(self):
        players = self.players
        found = players.faults() + players.faults_in_store(self.cluster.url, len(self.bystanders))
        self.read_the_feed()
        in_a_contest = [game["id"] for game in players.ladder.contest.games()]
        if sorted(self.fed) != sorted([*players.acknowledged, *players.of_bots, *in_a_contest]):
            found.append(f"the feed gave {len(self.fed)} games, and not each finished one once")
        return found


def run(folder, rounds, seed):
    """The figures and the faults, with writes waiting for the replicas as they do by default."""
    with ExitStack() as stack:
        upsets = Upsets(stack, folder, seed)
        players, pauses = upsets.players, []
        each = [upsets.move_slots, upsets.kill_a_primary, upsets.fail_over, upsets.lose_the_queues]
        with ThreadPoolExecutor(8) as pool:
            tasks = [*players.start(pool), pool.submit(upsets.follow_the_feed)]
            try:
                for upset in each * rounds:
                    players.let_play(20)
                    began = time.monotonic()
                    upset()
                    upsets.cluster.settle()
                    pauses += [time.monotonic() - began] * (upset == upsets.kill_a_primary)
            finally:
                players.stop.set()
        for task in tasks:
            task.result()
        faults = upsets.faults()
        figures = {
            "rounds of ten slots moved, a kill, a planned failover and the queues lost": rounds,
            "requests sent again": players.retries,
            "moves acknowledged": players.moves,
            "games in the feed": len(upsets.fed),
            "longest time from a kill until all was whole, in seconds": round(max(pauses), 1),
        }
        return figures, faults
