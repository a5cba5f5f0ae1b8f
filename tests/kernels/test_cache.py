"""Kernels that were compiled into an image are used, and those that a stranger left are not."""

import os
import shutil
import subprocess
import sys

import pytest

from cardfold.compiled import SEATING, cache
from cardfold.games import GAMES
from tests.helpers import ROOT

WAR = GAMES["war"].kernel
NOBODY = 65534
as_root = pytest.mark.skipif(os.getuid() != 0, reason="only root can act as another user")


@pytest.fixture
def image(tmp_path, compiled, monkeypatch):
    """A cache that was built elsewhere, and nowhere else to find a kernel."""
    for module in (WAR, SEATING):
        folder = cache.folder_of(module)
        shutil.copytree(folder, tmp_path / "built" / folder.name, copy_function=shutil.copy)
    monkeypatch.setenv("CARDFOLD_CACHE_DIR", str(tmp_path / "built"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    cache._folder.cache_clear()
    yield tmp_path / "built"
    cache._folder.cache_clear()


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_moved_checkout_compiles_nothing_and_writes_nothing(image, tmp_path):
    shutil.copytree(ROOT / "cardfold", tmp_path / "app/cardfold", copy_function=shutil.copy)
    before, flags = files(image), ["war", "--players", "2", "--games", "9", "--shuffle-seats"]
    command = [sys.executable, "-m", "cardfold", "simulate", *flags]
    subprocess.run(command, cwd=tmp_path / "app", check=True, capture_output=True)
    assert files(image) == before
    assert not (tmp_path / "home").exists()


@as_root
def test_what_root_built_is_trusted(image, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: NOBODY)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert cache.folder_of(WAR).parent == image


@pytest.mark.parametrize(
    "fault", ["open folder", "open parent", pytest.param("owner", marks=as_root)]
)
def test_what_another_user_could_have_written_is_not(image, tmp_path, fault):
    (folder,) = image.glob("war-*")
    if fault == "owner":
        os.chown(folder, NOBODY, NOBODY)
    else:
        (folder if fault == "open folder" else image).chmod(0o777)
    assert cache.folder_of(WAR).parent == tmp_path / "home/cardfold"
