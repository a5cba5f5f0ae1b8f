"""What clients get back about analyses."""

from marshmallow import fields

from cardfold.input.fields import AnyOf, about
from schemas.base import Reply, many, number, real, text
from schemas.simulations import Run


class MoveOption(Reply):
    move = AnyOf("Move", required=True)
    chance = real("The seat's chance to win, or its payoff scaled to 0–1, from what it could see.")


class JudgedMove(Reply):
    seat = number("The mover.")
    move = AnyOf("Move", required=True, metadata=about("As in the record, without its seat."))
    options = many(MoveOption, "Every legal move, best first.")
    loss = real("The best chance, less that of the move made.")
    chances = many(fields.Float(), "Each seat's after the move, with open cards.")


class Analysis(Run):
    game = text("The id of the record's game.")
    seed = text("The record's.", allow_none=True)
    deal = number("The record's.")
    options = AnyOf("Options", required=True)
    layout = AnyOf("Layout", required=True, allow_none=True)
    total_moves = number("How many moves the record has.")
    moves = many(JudgedMove, "Those judged so far, from the first on.")


class CreatedAnalysis(Analysis):
    owner_token = text("Cancels or deletes the analysis. Shown only here.")
