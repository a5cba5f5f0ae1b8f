from cardfold.games.twelve_days.rules import TwelveDays

GAME = TwelveDays()

__all__ = ["GAME", "TwelveDays"]
