"""Games go on while Sentinel moves the primary: as planned, or because its links are cut."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from redis import Redis

from tests.chaos.link import Link
from tests.chaos.players import Players
from tests.replicas import SYNC_AT_ONCE, following, is_followed, sentinel
from tests.servers import RedisServer, Web, until, worker

REPLICAS = 2


class Replicated:
    """A primary and two replicas, each known only by its link's port, and three Sentinels."""

    def __init__(self, stack, folder):
        links = [stack.enter_context(Link()) for _ in range(1 + REPLICAS)]
        self.links = {link.port: link for link in links}
        for link in links:
            flags = [*SYNC_AT_ONCE, "--replica-announce-port", link.port]
            flags += following(links[0].port) if link is not links[0] else []
            link.server = stack.enter_context(RedisServer(folder / str(link.port), *flags))
            link.target = link.server.port
        until(lambda: is_followed(links[0].target, REPLICAS))
        ports = [stack.enter_context(sentinel(folder / n, links[0].port)).port for n in "abc"]
        self.sentinels = [Redis(port=port, protocol=2) for port in ports]
        self.url = f"redis+sentinel://{','.join(f'127.0.0.1:{port}' for port in ports)}/cards"
        self.settle()

    @property
    def primary(self):
        return self.links[self.sentinels[0].sentinel_master("cards")["port"]]

    @property
    def replicas(self):
        return [link for link in self.links.values() if link is not self.primary]

    def fail_over(self):
        old = self.primary
        until(lambda: self.sentinels[0].execute_command("SENTINEL FAILOVER", "cards"), 60)
        until(lambda: self.primary is not old, 60)

    def cut_off_the_primary(self):
        old = self.primary
        old.cut()
        until(lambda: self.primary is not old, 60)
        old.mend()

    def settle(self):
        """Until the primary has all its replicas again, and every Sentinel knows."""

        def is_settled():
            are_told = all(map(self._knows, self.sentinels))
            return are_told and is_followed(self.primary.target, REPLICAS)

        until(is_settled, 90)

    def _knows(self, watcher):
        seen = watcher.sentinel_master("cards")
        counts = (seen["port"], seen["num-slaves"], seen["num-other-sentinels"])
        return counts == (self.primary.port, REPLICAS, 2)


def run(folder, planned, cuts, seed):
    """The figures and the faults, with the default settings."""
    with ExitStack() as stack:
        redis, defaults = Replicated(stack, folder), {"CARDFOLD_ALLOW_VOLATILE_REDIS": ""}
        stack.enter_context(worker(folder, redis.url, "bots", **defaults))
        webs = [stack.enter_context(Web(folder, redis.url, **defaults)) for _ in range(2)]
        # A read can show a bot's move that is unconfirmed, and so is lost and then made again.
        players, pauses = Players([web.url for web in webs], seed, passing=["not_your_turn"]), []
        upsets = [redis.fail_over] * planned + [redis.cut_off_the_primary] * cuts
        Random(seed).shuffle(upsets)
        with ThreadPoolExecutor() as pool:
            tasks = players.start(pool)
            try:
                for upset in upsets:
                    players.let_play(40)
                    began = time.monotonic()
                    upset()
                    redis.settle()
                    players.let_play(1)
                    pauses.append(time.monotonic() - began)
            finally:
                players.stop.set()
        for task in tasks:
            task.result()
        figures = {
            "planned failovers": planned,
            "primaries cut off": cuts,
            "requests sent again": players.retries,
            "moves acknowledged": players.moves,
            "games with humans": len(players.acknowledged),
            "games of bots": len(players.of_bots),
            "longest time until play went on, in seconds": round(max(pauses), 1),
        }
        return figures, players.faults() + players.faults_in_store(redis.url)
