"""Importing a user's game or bot, and showing where it went wrong."""

import hashlib
import importlib
import importlib.util
import os
import re
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

PACKAGE = str(Path(__file__).parent)
# Commas part a list, but for those within quotes in a command, or around a whole item.
ITEM = re.compile(r"""\s*exec:(?:"[^"]*"|'[^']*'|[^,])*|\s*(?:"[^"]*"|'[^']*')\s*(?=,|$)|[^,]+""")


def split_list(typed: str) -> list[str]:
    """Bots or games between commas. One within the path of a file that exists parts nothing."""
    parts, items = ITEM.findall(typed), []
    while parts:
        joins = (n for n in range(len(parts), 1, -1) if _has_comma_in_path(parts[:n]))
        count = next(joins, 1)
        item, parts = ",".join(parts[:count]).strip(), parts[count:]
        items.append(item[1:-1] if re.fullmatch("\".*\"|'.*'", item) else item)
    return list(filter(None, items))


def _has_comma_in_path(parts: list[str]) -> bool:
    """Whether all these parts belong to one path, which may be a word of a command."""
    item = ",".join(parts).strip()
    paths = item[5:].split() if item.startswith("exec:") else [item, item.rpartition(":")[0]]
    whole = (path for path in paths if path.count(",") >= len(parts) - 1)
    return any(os.path.isfile(at_home(path)) for path in whole)  # noqa: PTH113 (never raises)


def at_home(word: str) -> str:
    """A shell expands no ~ in the middle of a list."""
    return str(Path(word).expanduser()) if word.startswith("~/") else word


def folder_of(source: str) -> str:
    """Where the neighbours of a file or a module are."""
    return str(Path(source).resolve().parent if source.endswith(".py") else Path.cwd())


def import_source(source: str, as_script: bool = False) -> ModuleType:
    """A file or a module. It finds its neighbours, but they never take the place of ours."""
    if (folder := folder_of(source)) not in sys.path:
        sys.path.append(folder)
    with redirect_stdout(sys.stderr):  # what it prints must not end up in --json
        if source.endswith(".py"):
            return _import_file(Path(source).resolve(), as_script)
        return importlib.import_module(source)


def _import_file(path: Path, as_script: bool) -> ModuleType:
    """As a script, it is where a pool's workers and pickles look for one, but is not run as one."""
    unique = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location("__mp_main__" if as_script else unique, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if as_script:
        sys.modules["__main__"], module.__spec__ = module, None
    spec.loader.exec_module(module)
    return module


def own_traceback(error: BaseException) -> str:
    """Without our frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if not frame.filename.startswith(PACKAGE) and "importlib" not in frame.filename
    ]
    return "".join(report.format()).rstrip()
