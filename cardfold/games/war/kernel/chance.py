"""compiled/chance.py, with a generator in each lane."""

from collections.abc import Callable
from typing import cast

from numpy import uint32

from cardfold.compiled import chance
from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import Lanes

Generators = tuple[Lanes, Lanes, Lanes, Lanes]

# The same functions: numba compiles each for whatever it is given.
mix = cast(Callable[[Lanes], Lanes], chance.mix)
scramble = cast(Callable[[Lanes], Lanes], chance.scramble)
rotate = cast(Callable[[Lanes, int], Lanes], chance.rotate)
stir = cast(Callable[[Generators, int], Generators], chance.stir)


@inner
def each_below(generators: Generators, bound: int) -> tuple[Lanes, Generators]:
    """A number from 0 to bound − 1 from each generator, and the generators after it."""
    a, b, c, d = generators
    numbers = (scramble(b) >> 32) * uint32(bound) >> 32
    return numbers, (a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), rotate(b ^ d, 45))
