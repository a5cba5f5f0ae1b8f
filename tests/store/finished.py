"""Finished games for tests, also as 1.0.0 stored them."""

import secrets

from cardfold.engine.values import encode
from service import keys
from service.games.packer import pack
from service.settings import Settings
from workers import sweeps

KEY = "the operator's"
OPERATOR = {"X-API-Key": KEY}


def finish(api):
    """A War of one round."""
    return api.create("war", 2, seed=1, options={"max_rounds": 1}).play()


def copy(store, game, game_id=None):
    """Store a finished game again under another id, cheaply."""
    game_id, table = game_id or secrets.token_hex(16), store.log.load(game.id).table
    store.log.append(game_id, b"", list(store.log.events(table.game, game.id, table.seq)), table)
    return game_id


def copy_as_first_release(store, game, at, game_id=None):
    """Its append wrote a stream and an index, and nothing of the feed."""
    game_id, table = game_id or secrets.token_hex(16), store.log.load(game.id).table
    for seq, event in enumerate(store.log.events(table.game, game.id, table.seq), 1):
        fields = {"format": 1, "append": "0a", "event": encode(event)}
        store.redis.xadd(keys.game(game_id, "events"), fields, id=f"0-{seq}")
    store.redis.zadd(keys.key(game_id[0], "finished"), {game_id: at})
    return game_id


def delete_by_hand(store, game_id):
    """As the manual says to, for a damaged game."""
    store.redis.unlink(keys.game(game_id, "events"))


def pack_all(store):
    for game_id in store.indexes.until("unpacked", "+inf"):
        pack(store.log, game_id)


def expire_all(store):
    sweeps.delete_expired(store, Settings(keep_finished_days=1e-12))


def page(api, after=None, **query):
    query |= {} if after is None else {"after": after}
    return api.get("/v1/feed?" + "&".join(f"{n}={v}" for n, v in query.items()), headers=OPERATOR)


def follow(api, after=None, **query):
    """The ids up to the feed's end, and the cursor there."""
    ids = []
    while True:
        shown = page(api, after, **query).ok
        ids, after = ids + [game["id"] for game in shown["games"]], shown["next"]
        if not shown["more"]:
            return ids, after
