from cardfold.games.twelve_days_of_christmas.rules import TwelveDaysOfChristmas

GAME = TwelveDaysOfChristmas()

__all__ = ["GAME", "TwelveDaysOfChristmas"]
