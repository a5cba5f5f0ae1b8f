"""The main job, on the oldest packages that we allow, and on a machine without Redis or conda."""

import subprocess
import sys
import tomllib

import pytest

from tests.client import Api
from tests.helpers import ROOT
from tests.servers import program, serving

pytestmark = pytest.mark.slow
DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def test_a_game_outlasts_a_kill_and_is_replayed(tmp_path):
    lowest = [requirement.split(",")[0].replace(">=", "==") for requirement in DECLARED]
    assert all("==" in pin for pin in lowest)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", *lowest], check=True)
    bare = {"PATH": "", "CARDFOLD_CACHE_DIR": tmp_path / "cache", "XDG_CACHE_HOME": tmp_path}
    run = {"within": (program("env"), "--chdir", ROOT, python, "-m"), "command": "cardfold"}
    flags = ("--web-workers", 1, "--simulation-workers", 1)

    with serving(tmp_path, *flags, **run, **bare) as served:
        assert "Getting Redis" in served.log.read_text()
        api = Api(served.url)
        game = api.create(players=["human", "greedy", "random"], seed=42).play()
        result = game.view()["result"]
        summary = api.simulate(game="war", players=2, games=1000, seed="bench")["summary"]
        assert summary["rounds"]["median"] == 222
        assert api.get("/openapi.json").ok and api.get("/metrics").status == 200
    with serving(tmp_path, *flags, **run, **bare) as served:
        assert "Getting Redis" not in served.log.read_text()
        game.api = Api(served.url)
        assert game.view()["result"] == result
        assert game.api.post("/v1/replays", game.get("/record").ok).ok["result"] == result
        playing = f"cardfold.Client({served.url!r}).game({game.id!r}).view()['id']"
        code = f"import cardfold; print({playing})"
        assert subprocess.check_output([python, "-c", code], cwd=ROOT).decode().strip() == game.id
