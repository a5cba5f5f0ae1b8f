"""What is stored can be damaged: by a bad disk, a restore, or a slip in redis-cli."""

import logging

from cardfold.engine.errors import Problem

# What decoding, or folding, raises for data of the wrong shape.
MISSHAPEN = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    AssertionError,
)
log = logging.getLogger(__name__)


class Damaged(Problem):
    """It harms only itself: whoever goes through many games or simulations passes it by."""


def damaged(noun: str, its_id: str, fault: str) -> Damaged:
    """Also names it in the log. `fault` never quotes the data, which may hold a seed."""
    detail = f"{noun.capitalize()} {its_id} is damaged: {fault}."
    log.error("%s", detail, extra={"facts": {"id": its_id}})
    return Damaged("damaged", detail)
