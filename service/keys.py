"""Where things are in Redis.

All that one script touches shares a hash tag, as Redis Cluster demands. A game's tag is the first
digit of its id, and each tag has indexes of its own.
"""

import re

TAGS = "0123456789abcdef"
SIMULATIONS = "simulations"  # the one tag of all simulations
ANALYSES = "analyses"  # and that of all analyses
SERVICE = "service"  # the tag of what belongs to no game
ALL_TAGS = (*TAGS, SIMULATIONS, ANALYSES, SERVICE)
ID = re.compile("[0-9a-f]{32}")


def key(tag: str, name: str) -> str:
    return f"cardfold:{{{tag}}}:{name}"


def tag_of(name: str) -> str:
    return name[name.index("{") + 1 : name.index("}")]


def part(noun: str, its_id: str, name: str) -> str:
    return f"cardfold:{{{its_id[0]}}}:{noun}:{its_id}:{name}"


def game(game_id: str, name: str) -> str:
    """`events`, which also names its channel, `snapshot`, or a note."""
    return part("game", game_id, name)


def of_feed(tag: str) -> list[str]:
    """The first also names its channel."""
    return [key(tag, name) for name in ("feed", "feed:places", "feed:history")]


def receipt(tag: str, name: str) -> str:
    return key(tag, f"receipt:{name}")


def probe(tag: str) -> str:
    """A key that never exists, to try a shard with."""
    return key(tag, "probe")
