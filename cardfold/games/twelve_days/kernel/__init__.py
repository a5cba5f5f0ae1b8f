"""The kernel of 12 Days."""

from functools import partial

from cardfold.compiled.matches import kernel_for, warm_up_all
from cardfold.compiled.matches.contract import Rules
from cardfold.games.twelve_days import GAME
from cardfold.games.twelve_days.kernel import conversion, evaluation, match

RULES: Rules[match.Match, match.Simulator, match.Ending, match.Observation] = match
KERNEL = kernel_for(RULES, conversion, evaluation)
warm_up = partial(warm_up_all, GAME, KERNEL)
