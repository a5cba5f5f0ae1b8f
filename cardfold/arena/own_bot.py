"""How a user's own bot is named, and found. No request, record or export can name one."""

import json
import shlex
import shutil
import sys
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from cardfold.engine.errors import Unusable
from cardfold.engine.values import Json, encode
from cardfold.user_code import folder_of, import_source, own_traceback

EXEC = "exec:"

Choose = Callable[[Json, Random], Any]


def is_own(kind: str) -> bool:
    return ":" in kind or kind.endswith(".py")


def check(name: str, built_in: Collection[str]) -> None:
    """Refuse what can be seen to be no bot without running anything."""
    if name.startswith(EXEC):
        command_of(name)
    elif is_own(name):
        _source_and_function(name)
    elif "." in name or "/" in name or (name not in built_in and Path(name).is_file()):
        raise _not_python(name)


def command_of(name: str) -> list[str]:
    """The words of `exec:COMMAND`, quoted as for a shell."""
    try:
        words = shlex.split(name.removeprefix(EXEC))
    except ValueError as error:
        raise Unusable(f"Cannot start the bot {name}: {str(error).lower()}.") from None
    if not words:
        raise Unusable(f"Cannot start the bot {name}: it needs a command, like 'exec:node bot.js'.")
    words = [_at_home(word) for word in words]
    if shutil.which(program := words[0]):
        return words
    why = f"there is no program {program}"
    if Path(program).is_file():
        why = f"{program} is no program. Name what runs it, or make it executable and give its path"
    raise Unusable(f"Cannot start the bot {name}: {why}.")


@cache
def load(name: str) -> Choose:
    """From `file.py:function`, `module:function`, or `file.py`, which means its `choose`.

    As with a script, its folder comes first on the path. So a process can have only one.
    """
    source, function = _source_and_function(name)
    sys.path.insert(0, folder_of(source))
    try:
        choose: Choose | None = getattr(import_source(source), function, None)
    except (Exception, SystemExit) as error:
        raise Unusable(f"Cannot import the bot {name}.\n{own_traceback(error)}") from None
    if not callable(choose):
        raise Unusable(f"Cannot import the bot {name}: {source} has no function {function}.")
    return choose


def as_line(answer: object) -> bytes:
    """What a function returned, in JSON. numpy's numbers and arrays are as good as Python's."""
    try:
        return encode(answer)
    except (TypeError, ValueError, RecursionError):
        try:
            return json.dumps(answer, default=_plain).encode()
        except (TypeError, ValueError, RecursionError):
            return encode(f"<{type(answer).__name__}>")


def _plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _source_and_function(name: str) -> tuple[str, str]:
    source, _, function = (f"{name}:choose" if name.endswith(".py") else name).rpartition(":")
    is_file = Path(source := _at_home(source)).is_file()
    if source.endswith(".py") and not is_file:
        hint = f" For a command, write 'exec:{name}'." if " " in source else ""
        raise Unusable(f"Cannot import the bot {name}: there is no file {source}.{hint}")
    if not source.endswith(".py") and ("/" in source or (is_file and "." in source)):
        raise _not_python(name)
    return source, function


def _at_home(word: str) -> str:
    """A shell expands no ~ in the middle of a list of players."""
    return str(Path(word).expanduser()) if word.startswith("~/") else word


def _not_python(name: str) -> Unusable:
    return Unusable(
        f"{name} is neither a built-in bot nor a Python file. For a bot in another language, "
        "write exec: and the command that runs it, like 'exec:node bot.js' or 'exec:./bot'."
    )
