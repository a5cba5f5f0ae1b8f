"""The manual's comparison and class competition come out as it shows."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.helpers import ROOT
from tests.servers import CARDFOLD, program


@pytest.mark.slow
@pytest.mark.parametrize("page", ["arena.md", "bots.md"])
def test_the_worked_example(tmp_path, page):
    program("node")
    text = (ROOT / "docs" / page).read_text()
    entries = {
        "careful/bot.py": (ROOT / "examples/mybot.py").read_text(),
        "script/bot.js": (ROOT / "examples/mybot.js").read_text(),
        "coin/bot.py": "def choose(view, rng): return rng.choice(view['legal_moves'])",
        "crashes/bot.py": "def choose(view, rng): return view['legal_moves'][12]",
    }
    for name, source in entries.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True)
        (tmp_path / "class" / name).write_text(source)
    (tmp_path / "examples").mkdir()
    shutil.copy(ROOT / "examples/mybot.py", tmp_path / "examples")
    command, shown = re.search(r"```console\n\$ (.*?)\n…\n(.*?)```", text, re.DOTALL).groups()
    script = f"{Path(CARDFOLD).parent}/{command} --jobs 1 --move-seconds none"
    printed = subprocess.check_output(["bash", "-c", script], cwd=tmp_path, text=True)
    assert untimed(printed).endswith(untimed(shown))


def untimed(text):
    return " ".join(re.sub(r"[\d.,]+ ms", "", text).split())
