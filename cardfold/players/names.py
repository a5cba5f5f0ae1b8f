"""How a user's own bot is named, and found. No request, record or export can name one."""

import os
import shlex
import shutil
from collections.abc import Collection
from pathlib import Path

from cardfold.engine import Unusable
from cardfold.engine.specs import split_effort
from cardfold.user_code import at_home

EXEC = "exec:"


def is_own(kind: str) -> bool:
    return (":" in kind and not split_effort(kind)[1]) or kind.endswith(".py")


def check(name: str, built_in: Collection[str]) -> None:
    """Refuse what can be seen to be no bot without running anything."""
    if name.startswith(EXEC):
        command_of(name)
    elif is_own(name):
        source_and_function(name)
    elif split_effort(name)[1]:
        return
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
    words = [at_home(word) for word in words]
    if shutil.which(program := words[0]):
        return words
    why = f"there is no program {program}"
    if Path(program).is_file():
        why = f"{program} is no program. Name what runs it, or make it executable and give its path"
    raise Unusable(f"Cannot start the bot {name}: {why}.")


def from_its_folder(command: list[str]) -> tuple[list[str], Path]:
    """The command as it runs in the folder of the bot's own file: the program, or its script."""
    program, *arguments = command
    script = next((word for word in arguments if word[:1] != "-" and word != "run"), "")
    own = program if "/" in program and Path(program).parent.name != "bin" else script
    if not os.path.isfile(own) or Path(own).parent.samefile("."):  # noqa: PTH113 (never raises)
        return command, Path()
    program = _absolute(program) if "/" in program else program
    return [program, *map(_absolute, arguments)], Path(own).parent


def _absolute(word: str) -> str:
    """If it is the path of something that exists, or a flag with one."""
    flag, equals, path = word.partition("=") if word.startswith("-") else ("", "", word)
    return f"{flag}{equals}{Path(path).absolute()}" if os.path.lexists(path) else word


def source_and_function(name: str) -> tuple[str, str]:
    """Of `file.py:function`, `module:function`, or `file.py`, which means its `choose`."""
    source, _, function = (f"{name}:choose" if name.endswith(".py") else name).rpartition(":")
    is_file = Path(source := at_home(source)).is_file()
    if source.endswith(".py") and not is_file:
        hint = f" For a command, write 'exec:{name}'." if " " in source else ""
        raise Unusable(f"Cannot import the bot {name}: there is no file {source}.{hint}")
    if not source.endswith(".py") and ("/" in source or (is_file and "." in source)):
        raise _not_python(name)
    return source, function


def _not_python(name: str) -> Unusable:
    return Unusable(
        f"{name} is neither a built-in bot nor a Python file. For a bot in another language, "
        "write exec: and the command that runs it, like 'exec:node bot.js' or 'exec:./bot'."
    )
