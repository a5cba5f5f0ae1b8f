"""How far a reader has come in each tag's feed."""

import struct
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple, Self

from service import keys

_LAYOUT = struct.Struct(">6s" + "4sQ" * len(keys.TAGS))


class Place(NamedTuple):
    epoch: str = "0" * 8
    position: int = 0


class Cursor(NamedTuple):
    """Its epochs are random, and so tell its store. Until it has any, the store's name does."""

    store: str = ""
    places: tuple[Place, ...] = (Place(),) * len(keys.TAGS)

    @property
    def is_at_start(self) -> bool:
        return not any(place.position for place in self.places)

    def moved(self, tag: str, place: Place) -> Self:
        n = keys.TAGS.index(tag)
        return self._replace(places=(*self.places[:n], place, *self.places[n + 1 :]))

    def __str__(self) -> str:
        places = (part for epoch, at in self.places for part in (bytes.fromhex(epoch), at))
        data = _LAYOUT.pack(bytes.fromhex(self.store), *places)
        return urlsafe_b64encode(zlib.crc32(data).to_bytes(4) + data).decode().rstrip("=")

    @classmethod
    def read(cls, text: str) -> Self:
        """Raises ValueError for any text but a cursor's very own."""
        data = urlsafe_b64decode(text + "==")[4:]
        if len(data) == _LAYOUT.size:
            store, *rest = _LAYOUT.unpack(data)
            cursor = cls(store.hex(), tuple(map(Place, map(bytes.hex, rest[::2]), rest[1::2])))
            if str(cursor) == text:
                return cursor
        raise ValueError("This is no cursor.")
