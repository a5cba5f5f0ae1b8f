"""`expert` for 12 Days: a network scores each card, from the seat's observation alone."""

from pathlib import Path

from cardfold.compiled import network
from cardfold.compiled.chance import Words
from cardfold.compiled.jit import pasted
from cardfold.compiled.network import Network, Workspace, evaluate, sample
from cardfold.games.twelve_days.kernel.features import describe_moves
from cardfold.games.twelve_days.kernel.observation import Observation

WEIGHTS = Path(__file__).with_name("weights")
SHARPNESS = 300  # per cent of the policy's as it was trained


def policy() -> Network:
    return network.load(WEIGHTS / "policy.npz")


@pasted
def expert(seen: Observation, policy: Network, work: Workspace, generator: Words) -> int:
    """By chance, since a rival who could foretell a bid would undercut it or cancel it."""
    describe_moves(seen, work)
    evaluate(policy, work)
    return sample(work, SHARPNESS, generator)[0]
