"""What each game's networks are trained on, and for how long."""

from typing import NamedTuple

from cardfold.games.twelve_days.kernel.expert import SHARPNESS
from training.ppo import Schedule
from training.tables import MIMIC, Lineup, against, among_itself


class Recipe(NamedTuple):
    sealed: bool  # whether all seats move at once
    moves_a_seat: int  # in a game of four, rounded up
    self_play: list[Lineup]
    sparring: list[Lineup]  # so that rivals with other habits are no surprise
    schedule: Schedule
    sharpness: float  # of `expert`, beside the policy in training


RECIPES = {
    "twelve_days": Recipe(
        sealed=True,
        moves_a_seat=24,
        self_play=[
            *[among_itself(4)] * 7,
            *(among_itself(seats) for seats in (3, 5, 5, 6, 6)),
            *(among_itself(seats, unwon_gift="discard") for seats in (3, 4)),
        ],
        sparring=[
            *(against("greedy", seats) for seats in (4, 4, 5)),
            *(against(MIMIC, seats) for seats in (3, 4, 4, 4, 4, 4, 4, 5, 6, 6)),
        ],
        schedule=Schedule(
            rounds=900, rate=3.5e-3, trace=0.75, entropy=(0.07, 0.02), softness=8, judged=0.7
        ),
        sharpness=SHARPNESS / 100,
    ),
    "twelve_days_of_christmas": Recipe(
        sealed=False,
        moves_a_seat=12,
        self_play=[
            *[among_itself(4)] * 7,
            *(among_itself(seats) for seats in (3, 5, 6)),
            among_itself(4, draw_after_trick=False),
            among_itself(6, draw_after_trick=False, hand_size=7),
            among_itself(3, draw_after_trick=False, hand_size=22),
            among_itself(4, hand_size=19),
            among_itself(5, hand_size=4),
            among_itself(3, hand_size=7),
        ],
        sparring=[against("greedy", 4, seat) for seat in range(4)] * 2,
        schedule=Schedule(
            rounds=640, rate=4e-3, trace=0.85, entropy=(0.05, 0.012), softness=0, judged=0.35
        ),
        sharpness=20,
    ),
}
