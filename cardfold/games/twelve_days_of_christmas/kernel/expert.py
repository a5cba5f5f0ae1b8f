"""`expert` for 12 Days of Christmas: a network scores each move, from the seat's observation."""

from pathlib import Path

from cardfold.compiled import network
from cardfold.compiled.hands import size
from cardfold.compiled.jit import compiled
from cardfold.compiled.network import Network, Workspace, best, evaluate
from cardfold.games.twelve_days_of_christmas.kernel.features import describe_moves
from cardfold.games.twelve_days_of_christmas.kernel.observation import Observation

WEIGHTS = Path(__file__).with_name("weights")


def policy() -> Network:
    return network.load(WEIGHTS / "policy.npz")


@compiled
def expert(seen: Observation, policy: Network, work: Workspace) -> int:
    describe_moves(seen, work)
    for move in range(work.inputs.count):
        if work.inputs.count == 1 or size(work.moves[move]) == seen.hand_sizes[0]:
            return int(work.moves[move])
    evaluate(policy, work)
    return best(work)
