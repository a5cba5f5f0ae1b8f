"""Where things are in Redis.

All that one script touches shares a hash tag, as Redis Cluster demands. A game's tag is the first
digit of its id, and each tag has indexes of its own.
"""

TAGS = "0123456789abcdef"
SIMULATIONS = "simulations"  # the one tag of all simulations
ANALYSES = "analyses"  # and that of all analyses
SERVICE = "service"  # the tag of what belongs to no game
ALL_TAGS = (*TAGS, SIMULATIONS, ANALYSES, SERVICE)
FINISHED = ("finished", "unpacked", "packed")  # games by their ends' times: see scripts/feed.lua


def key(tag: str, name: str) -> str:
    return f"cardfold:{{{tag}}}:{name}"


def tag_of(name: str) -> str:
    return name[name.index("{") + 1 : name.index("}")]


def game(game_id: str, part: str) -> str:
    """`events`, `snapshot` or `next`. The first also names the game's channel."""
    return key(game_id[0], f"game:{game_id}:{part}")


def of_game(game_id: str) -> list[str]:
    return [game(game_id, part) for part in ("events", "snapshot", "next")]


def of_feed(tag: str) -> list[str]:
    """The feed, which also names its channel, and the indexes that a finished game goes through."""
    return [key(tag, name) for name in ("feed", "feed:places", "feed:history", *FINISHED)]


def receipt(tag: str, name: str) -> str:
    return key(tag, f"receipt:{name}")


def probe(tag: str) -> str:
    """A key that never exists, to try a shard with."""
    return key(tag, "probe")
