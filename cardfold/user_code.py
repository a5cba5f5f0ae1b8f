"""Importing a user's game or bot, and showing where it went wrong."""

import hashlib
import importlib
import importlib.util
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

PACKAGE = str(Path(__file__).parent)


def folder_of(source: str) -> str:
    """Where the neighbours of a file or a module are."""
    return str(Path(source).resolve().parent if source.endswith(".py") else Path.cwd())


def import_source(source: str) -> ModuleType:
    """A file or a module. It finds its neighbours, but they never take the place of ours."""
    path = Path(source).resolve()
    if (folder := folder_of(source)) not in sys.path:
        sys.path.append(folder)
    with redirect_stdout(sys.stderr):  # what it prints must not end up in --json
        return _import_file(path) if source.endswith(".py") else importlib.import_module(source)


def _import_file(path: Path) -> ModuleType:
    name = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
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
