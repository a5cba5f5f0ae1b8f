"""What simulations and analyses have in common."""

from schemas.base import Reply, one_of, text


class Run(Reply):
    id = text("Its id.")
    status = one_of("queued", "running", "finished", "cancelled", "failed")
    error = text("Why it failed.", allow_none=True)
    created_at = text("RFC 3339.")
