"""Has a release write the fixtures beside this file: python -m tests.release.record COMMIT"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import requests
from redis import Redis

from benchmarks.release import FIRST, released
from benchmarks.service import service
from tests.servers import until

DAYS, CHRISTMAS = "twelve_days", "twelve_days_of_christmas"
SHORT_WAR = {"hands": [["K♠", "2", "t", "JOKER"], ["kc", 3, 9], ["A"]], "shuffle": True}
REFUSED = [
    {"game": "wars", "players": 2},
    {"game": "war", "players": 5},
    {"game": "war", "players": ["human", "clever"]},
    {"game": "war", "players": 2, "options": {"face_down": 13, "pickup": "sorted", "joker": 1}},
    {"game": "war", "players": 2, "options": {"max_rounds": 30_000}},
    {"game": "war", "players": 2, "layout": {"hands": [["1"], []]}},
    {"game": "war", "players": 3, "layout": {"hands": [["2"], ["3"]]}},
    {"game": "war", "players": 2, "layout": {"hands": [["2"] * 100, ["3"] * 9]}},
    {"game": "war", "players": 2, "result": {"outcome": "draw"}},
    {"game": DAYS, "players": 3, "layout": {"hands": [[1], [1], [2]]}},
    {"game": DAYS, "players": 3, "layout": {"hands": [[1], [2], [2]], "stock": []}},
    {"game": DAYS, "players": 3, "moves": [{"seat": 0, "type": "bid", "card": 12}]},
    {"game": DAYS, "players": 3, "moves": [{"seat": 0, "type": "give", "card": 13}]},
    {"game": DAYS, "players": 3, "moves": [{"seat": 0, "type": "give", "card": 5, "turn": 2}]},
    {"game": DAYS, "players": 3, "moves": [{"type": "pass"}, 7]},
    {"game": CHRISTMAS, "players": 6, "options": {"hand_size": 14}},
    {"game": CHRISTMAS, "players": 3, "moves": [{"seat": 1, "type": "pass"}]},
    {"game": CHRISTMAS, "players": 3, "moves": [{"seat": 0, "type": "play", "cards": [1, 1]}]},
]


class Recorder:
    def __init__(self, port):
        self.url, self.rng = f"http://127.0.0.1:{port}", Random(1)
        self.to_ask = [("/v1/rules", None, {})]

    def send(self, path, body=None, headers=()):
        method = "GET" if body is None else "POST"
        return requests.request(method, self.url + path, json=body, headers=headers, timeout=40)

    def post(self, path, body, token=None):
        """With a key, so that it can be asked again."""
        headers = bearer(token) | {"Idempotency-Key": f"{self.rng.getrandbits(128):032x}"}
        reply = self.send(path, body, headers)
        reply.raise_for_status()
        self.to_ask.append((path, body, headers))
        return reply.json()

    def create(self, game, players, **more):
        created = self.post("/v1/games", {"game": game, "players": players} | more)
        return f"/v1/games/{created['id']}", created["tokens"]

    def play(self, path, tokens, moves=1000):
        view = self.send(path).json()
        while moves and view["status"] == "playing":
            if seats := [seat for seat in view["to_move"] if tokens[seat]]:
                token, moves = tokens[self.rng.choice(seats)], moves - 1
                legal = self.send(path, None, bearer(token)).json()["legal_moves"]
                view = self.send(f"{path}/moves", self.rng.choice(legal), bearer(token)).json()
            else:
                view = self.send(f"{path}?wait=30&after={view['seq']}").json()

    def look_at(self, path, tokens):
        for token in (None, next(filter(None, tokens), None)):
            routes = ("", "/events?limit=1000", "/replay?at=1", "/replay?at=7", "/record")
            self.to_ask += [(path + route, None, bearer(token)) for route in routes]
        self.to_ask.append((f"{path}/replay?at=5&seat=1", None, {}))


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def store_games(api):
    small_stock = {"hands": [[1, 2], [3, 3], [0, 12]], "stock": [4, 5, 6, 7]}
    for game, players, moves, more in (
        (DAYS, ["human", "search", "greedy"], 1000, {"layout": small_stock}),
        (DAYS, [{"name": "Éva"}, "human", "random", "human"], 7, {"move_seconds": 604_800}),
        (CHRISTMAS, ["human", "search", "random"], 1000, {"options": {"hand_size": 5}}),
        (CHRISTMAS, 4, 9, {"seed": 7, "deal": 2**53 - 1}),
        ("war", 3, 1000, {"seed": "x", "layout": SHORT_WAR, "options": {"max_rounds": 12}}),
        ("war", 2, 5, {"options": {"jokers": "yes", "face_down": "By Rank"}}),
    ):
        path, tokens = api.create(game, players, **more)
        api.play(path, tokens, moves)
        if moves == 1000:
            api.post(f"{path}/rematch", {}, tokens[0])
        api.look_at(path, tokens)

    path, tokens = api.create(CHRISTMAS, 3, seed=1)
    lead = api.send(path, None, bearer(tokens[0])).json()["legal_moves"][-1]
    api.post(f"{path}/moves", lead | {"cards": lead["cards"][::-1], "turn": "1"}, tokens[0])
    api.post(f"{path}/autoplay", {"bot": "greedy"}, tokens[1])
    api.look_at(path, tokens)

    opening = [{"seat": 1, "type": "give", "card": 3}]
    fork = {"layout": small_stock, "moves": opening, "listed": True}
    path, tokens = api.create(DAYS, ["human", "open", "open"], **fork)
    api.post(f"{path}/seats", {"name": "Guest"})
    api.look_at(path, tokens)

    path, tokens = api.create("war", 2, move_seconds=1, options={"max_rounds": 1}, seed=1)
    api.send(f"{path}?wait=30")  # until the clock has made its moves
    api.look_at(path, tokens)
    api.to_ask.append(("/v1/games", None, {}))


def store_simulations(api):
    for body in (
        {"game": "war", "players": 2, "games": 300, "options": {"pickup": "seat_order"}},
        {
            "game": DAYS,
            "players": ["greedy", "random", "random"],
            "games": 9,
            "shuffle_seats": True,
        },
        {"game": CHRISTMAS, "players": 3, "games": 50},
    ):
        path = f"/v1/simulations/{api.post('/v1/simulations', body)['id']}"
        api.send(f"{path}?wait=30")
        api.to_ask.append((path, None, {}))


def store_what_is_new_since_the_first(api, redis):
    path, tokens = api.create(DAYS, ["human", "expert", "greedy"], allow_autoplay=False)
    api.play(path, tokens)
    api.look_at(path, tokens)
    path, tokens = api.create(CHRISTMAS, ["human", "expert", "expert"], options={"hand_size": 2})
    api.play(path, tokens)
    analysis = f"/v1/analyses/{api.post('/v1/analyses', {'game_id': path[-32:]})['id']}"
    api.send(f"{analysis}?wait=30")
    api.to_ask.append((analysis, None, {}))
    until(lambda: redis.keys("*:packed") and not redis.keys("*:unpacked"))


def queue_work(api):
    """With no worker left to do it. Gives the addresses at which it ends."""
    games = [["human", "greedy", "expert"], ["human", "search", "random"], ["greedy"] * 3]
    record = {
        "game": DAYS,
        "players": 3,
        "seed": 1,
        "moves": [{"seat": 0, "type": "give", "card": 12}],
    }
    bodies = [("/v1/games", {"game": DAYS, "players": players}) for players in games]
    bodies += [
        ("/v1/simulations", {"game": "war", "players": 2, "games": 99}),
        ("/v1/analyses", record),
    ]
    return [f"{path}/{api.send(path, body).json()['id']}" for path, body in bodies]


def commands(redis):
    """Those that would make each key again."""
    for key in sorted(redis.keys("cardfold:*") + redis.keys("rq:job:*") + redis.keys("rq:queue:*")):
        match b"service" if b"{service}" in key else redis.type(key):
            case b"string":
                yield b"SET", key, redis.get(key)
            case b"hash":
                yield b"HSET", key, *sum(redis.hgetall(key).items(), ())
            case b"list":
                yield b"RPUSH", key, *redis.lrange(key, 0, -1)
            case b"zset":
                for member, score in redis.zrange(key, 0, -1, withscores=True):
                    yield b"ZADD", key, b"%d" % score, member
            case b"stream":
                for entry, fields in redis.xrange(key):
                    yield b"XADD", key, entry, *sum(fields.items(), ())


def write_lines(file, values):
    file.write_text("".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values))


def main(commit):
    (folder := Path(__file__).with_name(commit)).mkdir(exist_ok=True)
    cardfold, settings = partial(released, commit=commit), {"CARDFOLD_PACK_AFTER_SECONDS": "0"}
    with service(bots=1, simulations=1, cardfold=cardfold, settings=settings) as server:
        api, redis = Recorder(server.port), Redis.from_url(server.redis_url)
        store_games(api)
        store_simulations(api)
        if commit != FIRST:
            store_what_is_new_since_the_first(api, redis)
            for worker in server.workers:
                worker.kill()
            write_lines(folder / "queued.jsonl", queue_work(api))
        api.to_ask += [("/v1/replays", {"seed": 1} | body, {}) for body in REFUSED]
        api.to_ask.append(("/v1/replays?limit=9", {"game": "War", "players": 4, "seed": 1}, {}))
        replies = ((asked, api.send(*asked)) for asked in api.to_ask)
        write_lines(folder / "replies.jsonl", ([*a, r.status_code, r.json()] for a, r in replies))
        write_lines(
            folder / "redis.jsonl", ([w.decode("latin-1") for w in c] for c in commands(redis))
        )
        export = ["env", f"REDIS_URL={server.redis_url}", *cardfold("export")]
        (folder / "export.ndjson").write_bytes(subprocess.check_output(export))


if __name__ == "__main__":
    main(*sys.argv[1:])
