"""What the tests of environments share."""

from cardfold.engine.draft import Draft
from cardfold.engine.views import local_view
from cardfold.players import bot_move
from tests.helpers import loaded, replay_of


class Plain:
    """One table of a batch, on the plain rules."""

    def __init__(self, game, players, deal, **facts):
        self.deal = deal
        self.draft = Draft(replay_of(loaded(game, players, deal=deal, **facts)).table)
        self.draft.deal_if_seated()
        self.let_bots_move()

    def let_bots_move(self):
        while bots := (table := self.draft.table).bots_to_move:
            self.draft.move(bots[0], bot_move(table, bots[0], table.seats[bots[0]].bot))

    def view(self):
        return local_view(self.draft.table, self.draft.table.to_move[0])

    def move(self, move):
        self.draft.sent_move(self.draft.table.to_move[0], move)
        self.let_bots_move()
        return self.draft.table.result
