"""A ladder that goes on through any fault, and its checks."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import cardfold
from tests.servers import until


class Ladder:
    def __init__(self, urls):
        self.clients = [cardfold.Client(url, retry_seconds=120) for url in urls]
        terms = {"options": {"hand_size": 3}, "house": ["greedy"], "move_seconds": 60, "at_once": 2}
        self.contest = self.clients[0].create_contest(
            "Chaos", "twelve_days_of_christmas", 3, **terms
        )
        self.players = [self.clients[n % len(urls)].register(f"Team {n}") for n in range(3)]
        for player in self.players:
            player.enter(self.contest.id, self.contest.entry_code)

    def play(self, stop):
        with ThreadPoolExecutor() as pool:
            self.contest.start()
            plays = [
                pool.submit(one.play, lambda view, _: view["legal_moves"][0])
                for one in self.players
            ]
            stop.wait()
            until(lambda: self.contest.view()["games_done"], 90)
            self.contest.close()
        for play in plays:
            play.result()

    @property
    def games(self):
        return self.contest.view()["games_done"]

    def faults(self):
        counted, found = Counter(game["id"] for game in self.contest.games()), []
        made = {game["id"] for player in self.players for game in player.games()}
        if counted != Counter(made):
            found.append(f"a contest made {len(made)} games, and counted {counted.total()}")
        ratings = [
            {r["name"]: (r["rating"], r["games"]) for r in t}
            for t in (self.contest.view()["table"], self.contest.recompute())
        ]
        return found + ["a contest's table is not that of its games"] * (ratings[0] != ratings[1])
