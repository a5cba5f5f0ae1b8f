"""Clients that keep playing through any fault, and remember each move that was acknowledged."""

import secrets
from itertools import count
from random import Random
from threading import Event

from service.api.openapi import document
from tests.chaos.contest import Ladder
from tests.client import Api
from tests.helpers import cardfold, loaded, play_out
from tests.servers import until

GAMES = ("twelve_days", "twelve_days_of_christmas", "war")
MOVE_EVENTS = ("gave", "bid", "played", "passed", "flipped")


class Players:
    def __init__(self, urls, seed, lose_replies=0.0, passing=(), with_a_ladder=True):
        self.passing = {"storage_unavailable", *passing}  # the problems that are waited out
        self.apis, self.seed, self.lose_replies = [Api(url) for url in urls], seed, lose_replies
        self.stop, self.rng, self.numbers = Event(), Random(seed), count()
        self.acknowledged = {}  # for each game with humans, their moves in order
        self.of_bots = {}  # for each game of bots, its body
        self.retries = self.lost_replies = 0
        document()  # which two threads must not be the first to make
        self.ladder = Ladder(urls) if with_a_ladder else None

    @property
    def moves(self):
        return sum(map(len, list(self.acknowledged.values())))

    def let_play(self, moves):
        goal = self.moves + moves
        until(lambda: self.moves >= goal, 90)

    def send(self, method, path, body=None, token=None, headers=()):
        """Send it until it is answered, to any web server, always with the same key."""
        key, tries = secrets.token_hex(16), count()

        def answer():
            self.retries += next(tries) > 0
            reply = self.rng.choice(self.apis).call(method, path, body, token, key, headers)
            if method == "POST" and self.rng.random() < self.lose_replies:
                self.lost_replies += 1
                return None
            return (reply.status < 400 or reply.json["code"] not in self.passing) and reply

        return until(answer, 90).ok

    def start(self, pool, clients=3):
        tasks = [pool.submit(self.play) for _ in range(clients)]
        return tasks + ([pool.submit(self.ladder.play, self.stop)] if self.ladder else [])

    def play(self):
        while not self.stop.is_set():
            number = next(self.numbers)
            game = GAMES[number % 3]
            body = {"game": game, "seed": self.seed, "deal": number}
            body["options"] = {"max_rounds": 15} if game == "war" else {}
            bots = body | {"players": ["greedy", "random", "random"]}
            self.of_bots[self.send("POST", "/v1/games", bots)["id"]] = bots
            self._play_game(body | {"players": ["human", "random", "human"]}, Random(number))

    def _play_game(self, body, rng):
        view = self.send("POST", "/v1/games", body)
        path, tokens = f"/v1/games/{view['id']}", view["tokens"]
        made = self.acknowledged[view["id"]] = []
        while view["status"] != "finished":
            if seat := [seat for seat in view["to_move"] if tokens[seat]]:
                move = rng.choice(self._legal_moves(path, tokens[seat[0]]))
                view = self.send("POST", f"{path}/moves", move, tokens[seat[0]])
                made.append((seat[0], move.get("card"), move.get("cards")))
            else:
                view = self._after(path, view["seq"])

    def _legal_moves(self, path, token):
        return until(lambda: self.send("GET", path, token=token)["legal_moves"], 90)

    def _after(self, path, seq):
        def moved_on():
            view = self.send("GET", f"{path}?wait=5&after={seq}")
            return view["seq"] != seq and view

        return until(moved_on, 90)

    def faults(self):
        found = self.ladder.faults() if self.ladder else []
        for game_id, made in self.acknowledged.items():
            events = self.send("GET", f"/v1/games/{game_id}/events?limit=1000")["events"]
            moves = (event for event in events if event["type"] in MOVE_EVENTS)
            stored = [(e["seat"], e.get("card"), e.get("cards")) for e in moves if e["seat"] != 1]
            if stored != made:
                found.append(f"{game_id}: {len(made)} moves acknowledged, {len(stored)} stored")
        for game_id, body in self.of_bots.items():
            result = self.send("GET", f"/v1/games/{game_id}?wait=30")["result"]
            if result != play_out(loaded(**body)).result:
                found.append(f"{game_id}: a game of bots ended with {result}")
        return found

    def faults_in_store(self, redis_url, others=0):
        verified = cardfold("verify", env={"REDIS_URL": redis_url})
        created = len(self.acknowledged) + len(self.of_bots) + others
        created += self.ladder.games if self.ladder else 0
        others = ", 3 players, 1 contests" if self.ladder else ""
        if verified.stdout == f"{created:,} games{others} verified, 0 at fault.\n":
            return []
        return [f"{created} games were created, but: {verified.output}"]
