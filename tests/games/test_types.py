"""mypy catches the slips that unchecked events let through."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT

SLIPS = [
    ("revealed.carried_over", "revealed.caried_over", "attr-defined"),
    ("        case Drew():", "        case Drawn():", "name-defined"),
    (
        "        case Exchanged():\n            return _exchange(state, event.cards)\n",
        "",
        "arg-type",
    ),
    ('phase="bid",', 'phase="bid", cards=Revealed(1),', "call-arg"),
]


@pytest.mark.slow
def test_slips_in_a_game_are_caught(tmp_path):
    source = (ROOT / "cardfold/games/twelve_days/state.py").read_text()
    for number, (old, new, _) in enumerate(SLIPS):
        assert source.count(old) == 1
        (tmp_path / f"slip_{number}.py").write_text(source.replace(old, new))
    (tmp_path / "sound.py").write_text(source)
    command = [sys.executable, "-m", "mypy", *tmp_path.glob("*.py")]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    for number, (*_, code) in enumerate(SLIPS):
        assert any(f"slip_{number}.py" in line and f"[{code}]" in line for line in found), found
    assert not any("sound.py" in line for line in found)
