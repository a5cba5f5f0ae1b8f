from cardfold.games.war.rules import War

GAME = War()

__all__ = ["GAME", "War"]
