"""The events of a stream that has ended, as one short string, which gives back the very bytes.

    magic, a CRC-32 of the rest, and the packed format's version: the same in every version
    msgpack: what the stream's last entry said, who owns it, and the blocks

A block is some events, deflated in three parts that each have their own statistics: the text
without its numbers, which a dictionary mostly has; the numbers; and the times, as differences.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import accumulate, chain, islice, pairwise
from typing import Self

import msgspec

from cardfold.engine.errors import require_known

MAGIC, VERSION = b"cf", 1
BLOCK = 1_000  # events, so that a page of a long game does not unpack all of it
DICTIONARY = (files("service.store") / "dictionaries" / "1.txt").read_bytes()

_CHECKED_FROM, _FIELDS_FROM = 6, 7
_TIME = re.compile(rb'(?<="at":)(0|[1-9][0-9]{0,17})(?=[,}])')
_NUMBER = re.compile(rb"(?<=[:,\[])(0|[1-9][0-9]{0,17})(?=[,\]}])")
_read_numbers = msgspec.msgpack.Decoder(tuple[tuple[int, ...], tuple[int, ...]]).decode


class Packed(msgspec.Struct, array_like=True):
    owner_hash: str  # first and in the clear, so that the owner can delete a damaged game
    format: int  # of its events
    seq: int
    append: bytes
    blocks: list[bytes]

    @classmethod
    def of(cls, events: Sequence[bytes], format: int, append: bytes) -> Self:
        owner_hash = msgspec.json.decode(events[0]).get("owner_hash") or ""
        parts = (events[start : start + BLOCK] for start in range(0, len(events), BLOCK))
        blocks = [_deflate(part, _dictionary(owner_hash)) for part in parts]
        return cls(owner_hash, format, len(events), append, blocks)

    def events(self, after: int = 0) -> Iterator[bytes]:
        first, skipped = divmod(after, BLOCK)
        blocks = (_inflate(block, _dictionary(self.owner_hash)) for block in self.blocks[first:])
        return islice(chain.from_iterable(blocks), skipped, None)

    def encode(self) -> bytes:
        checked = bytes([VERSION]) + msgspec.msgpack.encode(self)
        return MAGIC + _checksum(checked) + checked


def decode(value: bytes) -> Packed:
    """Raises ValueError, or the Problem of a newer format."""
    checked = value[_CHECKED_FROM:]
    if not (checked and value.startswith(MAGIC + _checksum(checked))):
        raise ValueError("Its checksum is wrong.")
    require_known(checked[0], VERSION, "packed format")
    return msgspec.msgpack.decode(value[_FIELDS_FROM:], type=Packed)


def salvage_owner_hash(value: bytes) -> str | None:
    found = re.match(rb"\x95\xb8([\w-]{24})", value[_FIELDS_FROM:])  # five fields, and a string
    return found[1].decode() if found else None


def without_numbers(events: Sequence[bytes]) -> tuple[bytes, list[int], list[int]]:
    """A text, numbers and times, such that `text % numbers % times` is the events' lines."""
    text, times = _lift(_TIME, b"\n".join(events))
    text, numbers = _lift(_NUMBER, text)
    return text, numbers, times


def _lift(pattern: re.Pattern[bytes], text: bytes) -> tuple[bytes, list[int]]:
    pieces = pattern.split(text.replace(b"%", b"%%"))
    return b"%d".join(pieces[::2]), list(map(int, pieces[1::2]))


def _deflate(events: Sequence[bytes], dictionary: bytes) -> bytes:
    text, numbers, times = without_numbers(events)
    steps = [later - earlier for earlier, later in pairwise([0, *times])]
    parts = (text + b"\0", b"\x92" + msgspec.msgpack.encode(numbers), msgspec.msgpack.encode(steps))
    deflater = zlib.compressobj(9, wbits=-15, zdict=dictionary)
    flushes = (zlib.Z_BLOCK, zlib.Z_BLOCK, zlib.Z_FINISH)
    return b"".join(
        deflater.compress(part) + deflater.flush(how)
        for part, how in zip(parts, flushes, strict=True)
    )


def _inflate(block: bytes, dictionary: bytes) -> list[bytes]:
    text, _, pair = zlib.decompressobj(-15, dictionary).decompress(block).partition(b"\0")
    numbers, steps = _read_numbers(pair)
    return (text % numbers % tuple(accumulate(steps))).split(b"\n")


def _dictionary(owner_hash: str) -> bytes:
    return DICTIONARY + owner_hash.encode()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
