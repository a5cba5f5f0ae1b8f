"""All that the service keeps."""

from cardfold import own_games
from service.contests.log import ContestLog
from service.games.backups import Backups
from service.games.by_player import TURNS, ByPlayer
from service.games.indexes import Indexes
from service.games.log import GameLog
from service.games.migrations import migrate
from service.games.schedule import CONTESTS
from service.games.uptime import Uptime
from service.players.log import PlayerLog
from service.players.presence import Presence
from service.runs.kinds import KINDS
from service.runs.repository import Runs
from service.settings import Settings
from service.store.database import Database
from service.store.feed import Feed
from service.store.shares import Usage
from service.store.topics import Topics


class Store(Database):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        own_games.load_listed()
        self.log = GameLog(self)
        self.indexes = Indexes(self.shards)
        self.feed = Feed(self.scripts)
        self.uptime = Uptime(self.scripts)
        self.backups = Backups(self.shards)
        self.runs = {kind.tag: Runs(self, kind) for kind in KINDS}
        self.players, self.by_player = PlayerLog(self), ByPlayer(self.shards)
        self.presence, self.turns = Presence(self.shards), Topics(self.notifier, TURNS)
        self.contests, self.contest_news = ContestLog(self), Topics(self.notifier, CONTESTS)
        self.usage = Usage(self.scripts)

    def prepare(self) -> None:
        """Before a process serves it."""
        self.require_fit()
        migrate(self.scripts)
