"""Players and contests, over any of the tests' APIs."""

from random import Random

from workers.contests import advance
from workers.turns import play_turns

KEY = "0123456789abcdef"
SHORT = {"game": "twelve_days_of_christmas", "seats": 3, "options": {"hand_size": 2}}


class Player:
    def __init__(self, api, name="Ann"):
        self.api, self.name = api, name
        self.id, self.key = (made := api.post("/v1/players", {"name": name}).ok)["id"], made["key"]

    def get(self, path, **more):
        return self.api.get(path, token=self.key, **more)

    def post(self, path, body=None, **more):
        return self.api.post(path, body, token=self.key, **more)

    def create(self, game="twelve_days", players=3, **more):
        return self.post("/v1/games", {"game": game, "players": players} | more).ok

    def games(self, query=""):
        return self.get(f"/v1/me/games?{query}").ok["games"]

    def turns(self):
        return self.get("/v1/me/turns").ok["views"]

    def move(self):
        """In each game in which a move is owed."""
        for view in (views := self.turns()):
            move = Random(view["seq"]).choice(view["legal_moves"])
            assert self.post(f"/v1/games/{view['id']}/moves", move).ok
        return views


class Contest:
    def __init__(self, api, **terms):
        self.api, self.created = api, api.post("/v1/contests", {"name": "Cup"} | SHORT | terms).ok
        self.id, self.code = self.created["id"], self.created["entry_code"]
        self.path, self.owner = f"/v1/contests/{self.id}", self.created["owner_token"]

    def enter(self, player, **more):
        return player.post(f"{self.path}/entrants", {"entry_code": self.code} | more)

    def with_entrants(self, count):
        players = [Player(self.api, f"Team {n}") for n in range(count)]
        assert all(self.enter(player).status == 201 for player in players)
        return players

    def post(self, action):
        return self.api.post(f"{self.path}/{action}", token=self.owner)

    def view(self):
        return self.api.get(self.path).ok

    def rows(self):
        return {row["name"]: row for row in self.view()["table"]}

    def games(self):
        return self.api.get(f"{self.path}/games?limit=1000").ok["games"]

    def in_progress(self, store):
        state = store.contests.load(self.id).state
        return [state.game_id(seated) for seated in state.in_progress]

    def step(self, store, players):
        """The workers' part, and then a move of each of these."""
        advance(store, self.id)
        for game_id in self.in_progress(store):
            play_turns(store, game_id)
        for player in players:
            player.move()

    def play_out(self, store, players):
        while self.view()["status"] != "finished":
            self.step(store, players)
