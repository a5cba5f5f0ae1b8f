"""engine/chance.py, compiled. A generator is four words, passed along by value."""

import numpy as np
from numpy import uint64

from cardfold.compiled.jit import inner
from cardfold.compiled.kernel import Array
from cardfold.engine import chance

Words = tuple[uint64, uint64, uint64, uint64]

GAMMA = uint64(chance.GAMMA)


def key(seed: str, label: str) -> Array:
    return np.array(chance.key(seed, label), dtype=uint64)


def words_of(generator: chance.Generator) -> Words:
    a, b, c, d = map(uint64, generator.state)
    return a, b, c, d


@inner
def mix(z: uint64) -> uint64:
    z = (z ^ z >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> uint64(27)) * uint64(0x94D049BB133111EB)
    return z ^ z >> uint64(31)


@inner
def stir(words: Words | Array, number: int) -> Words:
    """Stir a key with the deal, and that with the step, to get a generator."""
    offset = uint64(number) * GAMMA
    return (
        mix(words[0] + offset),
        mix(words[1] + offset),
        mix(words[2] + offset),
        mix(words[3] + offset),
    )


@inner
def rotate(word: uint64, bits: int) -> uint64:
    return word << uint64(bits) | word >> uint64(64 - bits)


@inner
def scramble(word: uint64) -> uint64:
    """A generator's next output, which depends on its second word alone."""
    return rotate(word * uint64(5), 7) * uint64(9)


@inner
def below(generator: Words, bound: int) -> tuple[int, Words]:
    """A number from 0 to bound − 1, and the generator after it."""
    a, b, c, d = generator
    number = (scramble(b) >> uint64(32)) * uint64(bound) >> uint64(32)
    after = (a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << uint64(17)), rotate(b ^ d, 45))
    return int(np.int64(number)), after


@inner
def shuffle(cards: Array, count: int, generator: Words) -> Words:
    """Shuffle the first `count` cards in place."""
    for last in range(count - 1, 0, -1):
        other, generator = below(generator, last + 1)
        i, j = uint64(last), uint64(other)  # an unsigned index needs no test for being negative
        cards[i], cards[j] = cards[j], cards[i]
    return generator
