"""A game that is given as an object, and that another process can import."""

from cardfold.games.twelve_days import TwelveDays


class Misers(TwelveDays):
    id, name = "misers", "Misers"

    def __init__(self, pick=max):
        self.pick = pick

    def winning_bid(self, standing):
        return self.pick(standing)
