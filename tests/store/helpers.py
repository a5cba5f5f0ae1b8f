"""What the tests of the store share."""

from service import keys

SOUND = {"format": 1, "append": "a"}
ENTRIES = {
    "cut short": SOUND | {"event": '{"type": "seat_t'},
    "not UTF-8": SOUND | {"event": b'{"type": "\xff"}'},
    "no object": SOUND | {"event": "[]"},
    "no type": SOUND | {"event": "{}"},
    "no event": SOUND,
    "no format": {"event": "{}"},
    "nested": SOUND | {"event": '{"a":' * 100_000},
    "a field short": SOUND | {"event": '{"type": "seat_taken"}'},
    "a wrong type": SOUND | {"event": '{"type": "autoplay_set", "seat": 0, "bot": 7}'},
}


def rewrite(store, game, seq, fields):
    """Replace one entry, and leave the snapshot as it is."""
    stream = keys.game(game.id, "events")
    entries = dict(store.redis.xrange(stream)) | {b"0-%d" % seq: fields}
    store.redis.delete(stream)
    for entry, kept in entries.items():
        store.redis.xadd(stream, kept, id=entry)
