"""Games as immutable values: dealt, replayed or imagined, and played on from there."""

from cardfold.positions.dealing import deal, replay
from cardfold.positions.imagining import imagine
from cardfold.positions.position import Position

__all__ = ["Position", "deal", "imagine", "replay"]
