"""12 Days with a house rule: the highest bid wins.

cardfold simulate examples/high_bids.py --players 4 --games 1000
"""

from collections.abc import Sequence

from cardfold.games.twelve_days import TwelveDays


class HighBids(TwelveDays):
    id = "twelve_days_high_bids"
    name = "12 Days, high bids"
    summary = TwelveDays.summary.replace("lowest", "highest")

    def winning_bid(self, standing: Sequence[int]) -> int:
        return max(standing)


GAME = HighBids()
