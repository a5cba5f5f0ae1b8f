"""Refusals and failures."""

from typing import Any


class Problem(Exception):
    """A refusal, with the API's `code`. `detail` says what was wrong and what would be right."""

    def __init__(self, code: str, detail: str, retry_after: int = 1, **extra: Any) -> None:
        super().__init__(detail)
        self.code, self.detail, self.retry_after, self.extra = code, detail, retry_after, extra

    def __reduce__(self) -> tuple[object, ...]:
        return Exception.__new__, (type(self), self.detail), vars(self)


class InvalidInput(Problem, ValueError):
    """What was given cannot be used."""

    def __init__(self, detail: str, code: str = "invalid_request", **extra: Any) -> None:
        super().__init__(code, detail, **extra)


class IllegalMove(InvalidInput):
    """A move that cannot be made now. The message tells the mover why."""

    def __init__(self, detail: str, code: str = "illegal_move", **extra: Any) -> None:
        super().__init__(detail, code, **extra)


class Unusable(Exception):
    """A setting, file, port, server or game that we cannot work with. The message names it."""


def invalid(errors: dict[str, list[str]]) -> InvalidInput:
    """From messages by the path of each field, such as `layout.hands`."""
    faults = [f"{path}: {' '.join(messages)}" for path, messages in errors.items()]
    more = f" And {len(faults) - 3} more." if len(faults) > 3 else ""
    return InvalidInput(" ".join(faults[:3]) + more, errors=errors)


def require_known(version: object, newest: int, what: str) -> None:
    if version not in range(1, newest + 1):
        detail = (
            f"This was stored with {what} {version}, but this release of cardfold reads only up to "
            f"{what} {newest}. It needs a newer release."
        )
        raise Problem("storage_unavailable", detail, retry_after=60)
