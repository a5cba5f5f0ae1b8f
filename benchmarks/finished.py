"""Filling a store with finished games of 12 Days, as four humans leave them."""

import secrets
import time
from collections.abc import Sequence
from itertools import cycle
from random import Random
from typing import Any

from cardfold.engine import Event
from cardfold.engine.draft import Draft, game_created
from cardfold.engine.events import HUMAN, Seat
from cardfold.engine.table import Table
from cardfold.engine.values import encode
from cardfold.games import GAMES
from cardfold.input.requests import ReplayRequest
from service import keys
from service.api.games import secret_seed
from service.api.tokens import hash_token
from service.clock import now
from service.storage import Store
from service.store.packed import Packed
from service.store.script import Script

Played = tuple[list[Event], Table]

# What an append and the packer leave of each game, by the store's own script for the feed.
COPY = (
    Script("service.store", "feed").read()
    + """
    local packed, feed = unpack(KEYS)
    for n = 5, #KEYS do
      local game = string.sub(KEYS[n], -39, -8)
      redis.call('SET', KEYS[n], ARGV[n - 3])
      enter_feed(feed, game, ARGV[1])
      redis.call('ZADD', packed, ARGV[1], game)
    end
"""
)
COPIES_AT_ONCE = 250


def play(count: int, longest_thought_ms: int = 6_000) -> list[Played]:
    """Random moves in any order, each after a thought: by default, a game takes five minutes."""
    game, rng, played = GAMES["twelve_days"], Random(1), []
    body = ReplayRequest.read({"game": game.id, "players": 4, "seed": ""})
    for _ in range(count):
        owner, *holders = (hash_token(secrets.token_hex()) for _ in range(5))
        seats = [Seat(HUMAN, None, holder) for holder in holders]
        created = game_created(game, body, seats, owner_hash=owner, **secret_seed())
        draft = Draft.create(game, created, at := now())
        while not draft.table.finished:
            seat = rng.choice(draft.table.to_move)
            draft.now = at = at + rng.randrange(longest_thought_ms)
            draft.move(seat, rng.choice(draft.table.legal_moves(seat)))
        played.append((draft.events, draft.table))
    return played


def store_streams(store: Store, played: Sequence[Played]) -> list[str]:
    ids = [secrets.token_hex(16) for _ in played]
    for game_id, (events, table) in zip(ids, played, strict=True):
        store.log.append(game_id, b"", events, table)
    return ids


def store_packed_copies(store: Store, played: Sequence[Played], count: int) -> None:
    logs = ([encode(event) for event in events] for events, _ in played)
    values = cycle([Packed.of(log, 1, secrets.token_hex(6).encode()).encode() for log in logs])
    copy, batch = store.redis.register_script(COPY), range(COPIES_AT_ONCE)
    for _ in range(count // (COPIES_AT_ONCE * len(keys.TAGS))):
        with store.redis.pipeline(transaction=False) as pipeline:
            for tag in keys.TAGS:
                used = [keys.game(tag + secrets.token_hex(16)[1:], "events") for _ in batch]
                used = [keys.key(tag, "packed"), *keys.of_feed(tag), *used]
                copy(used, [now(), *(next(values) for _ in batch)], pipeline)
            pipeline.execute()


def memory(store: Store) -> int:
    time.sleep(0.3)  # for what Redis frees in the background
    info: Any = store.redis.info("memory")
    return int(info["used_memory"] - info["mem_clients_normal"] - info["mem_not_counted_for_evict"])
