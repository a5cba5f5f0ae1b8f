"""A player, as a fold over their events."""

from cardfold.engine import Event, Value, replace


class Registered(Event):
    name: str
    key_hash: str


class KeyReplaced(Event):
    key_hash: str


AnyEvent = Registered | KeyReplaced


class Player(Value):
    name: str
    key_hash: str
    registered_at: int


def evolve(player: Player | None, event: AnyEvent) -> Player:
    if isinstance(event, Registered):
        return Player(event.name, event.key_hash, event.at or 0)
    assert player
    return replace(player, key_hash=event.key_hash)
