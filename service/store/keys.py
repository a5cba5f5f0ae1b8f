"""Where things are in Redis.

All that one script touches shares a hash tag, as Redis Cluster demands. A game's tag is the first
digit of its id, and each tag has indexes of its own.
"""

TAGS = "0123456789abcdef"
SIMULATIONS = "simulations"  # the one tag of all simulations
SERVICE = "service"  # the tag of what belongs to no game


def key(tag: str, name: str) -> str:
    return f"cardfold:{{{tag}}}:{name}"


def tag_of(name: str) -> str:
    return name[name.index("{") + 1 : name.index("}")]


def game(game_id: str, part: str) -> str:
    """`events`, `snapshot` or `next`. The first also names the game's channel."""
    return key(game_id[0], f"game:{game_id}:{part}")


def receipt(tag: str, name: str) -> str:
    return key(tag, f"receipt:{name}")
