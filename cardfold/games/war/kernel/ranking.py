"""Who shows the highest card, and who has tied."""

from cardfold.compiled.jit import inner
from cardfold.compiled.lanes import Lanes, roll, where
from cardfold.games.war.kernel.state import SEATS, Variant


@inner
def compare(cards: Lanes, contenders: int, variant: Variant) -> tuple[int, int]:
    """The contenders that none beats, and those whose tie counts.

    There is a lane and a bit for each seat, in one round or in several.
    """
    shown = where(contenders, cards + 1, 0)
    a = roll(shown, SEATS)
    b = roll(a, SEATS)
    c = roll(b, SEATS)
    highest = contenders & ~((shown < a) | (shown < b) | (shown < c))
    paired = (shown == a) | (shown == b) | (shown == c)
    return highest, paired & (contenders if variant.any_tie else highest)
