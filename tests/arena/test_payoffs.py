"""A bot is judged by what the game pays, and never gains by a fault."""

import re
import resource
import subprocess

import numpy as np
import pytest

import cardfold as library
from cardfold.arena.ratings import Ratings
from cardfold.arena.schedule import schedule
from cardfold.games import GAMES
from tests.arena import games
from tests.arena.conftest import FIRST, GOOFSPIEL, LAST, MATCHER, printed
from tests.helpers import cardfold
from tests.servers import CARDFOLD

FLAGS = ("--seed", "s", "--jobs", 1, "--move-seconds", "none")


def judged(*arguments):
    return printed(cardfold(*arguments, *FLAGS, "--json"))


@pytest.fixture
def yes_and_no(bot):
    return bot(move=FIRST, name="yes.py"), bot(move=LAST, name="no.py")


@pytest.mark.slow
def test_more_hands_for_fewer_chips_is_worse(write, yes_and_no):
    game, sound = write("kuhn.py", games.KUHN), write("sound.py", games.EQUILIBRIUM)
    found = judged("compare", game, "yes.py", sound, "--against", sound)
    assert found["verdict"] == "worse" and found["win_rates"][0] > found["win_rates"][1]
    assert found["ci95"][0] < -1 / 9 < found["ci95"][1] < 0  # what always betting loses
    assert found["difference"] == pytest.approx(np.subtract(*found["mean_payoffs"]))
    table = judged("league", game, "yes.py", sound, "--games", 4000)["table"]
    assert [row["bot"] for row in table] == [sound, "yes.py"]
    assert table[0]["ci95"][0] > table[1]["ci95"][1] and table[0]["win_rate"] < 0.5


@pytest.mark.slow
def test_a_mean_has_its_interval_and_the_digits_for_it(write):
    game, sound = write("kuhn.py", games.KUHN), write("sound.py", games.EQUILIBRIUM)
    players = ("--players", f"{sound},{sound}")
    told = cardfold("simulate", game, *players, *FLAGS).stdout
    row = next(line for line in told.splitlines() if line.startswith("0 sound.py"))
    payoff, chips = re.findall(r"(-0\.\d{3}) ±(0\.\d{3})", row)
    assert payoff == chips and abs(float(payoff[0]) + 1 / 18) < 1.5 * float(payoff[1])  # 3 sd


def test_a_draw_is_better_than_a_loss(write, yes_and_no):
    found = judged("compare", write("g.py", games.DRAWS), *yes_and_no, "--against", "yes.py")
    assert (found["verdict"], found["difference"], found["win_rates"]) == ("better", 0.5, [0, 0])


@pytest.mark.parametrize("source", [games.TOGETHER, games.PAID_TOGETHER], ids=["default", "own"])
def test_seats_that_win_or_lose_together(write, yes_and_no, source):
    game = write("g.py", source)
    table = judged("league", game, "no.py", "random", "yes.py", "random", "--seats", 2)["table"]
    assert [row["bot"] for row in table] == ["yes.py", "random", "random", "no.py"]
    assert table[0]["ci95"][0] > table[1]["ci95"][1] and table[3]["mean_payoff"] == 0
    assert judged("compare", game, *yes_and_no)["verdict"] == "better"


@pytest.mark.parametrize("declared", ["True", "False"])
def test_fewer_points_are_better_where_the_fewest_win(write, yes_and_no, declared):
    game = write("g.py", games.GOLF.replace("better=True", f"better={declared}"))
    told = cardfold("compare", game, *yes_and_no, "--games", 200, *FLAGS).stdout
    assert "+1.00 points a game" in told and "in points it is better" in told


def test_by_default_the_winners_split_one():
    war, result = GAMES["war"], {"outcome": "won", "wars_won": [0] * 4}
    assert war.payoffs(result | {"winners": [1, 3]}) == [0, 0.5, 0, 0.5]
    assert war.payoffs(result | {"winners": [], "outcome": "endless"}) == [0.25] * 4
    position = library.deal("twelve_days", players=4, seed=42)
    result = position.play_out(["random"] * 4)
    assert position.payoffs(result)[result["winners"][0]] == 1 / len(result["winners"])


@pytest.mark.parametrize(
    ("old", "new"),
    [("(-2, 2)", "(-1, 1)"), ("(-2, 2)", "(2, -2)"), ('return result["chips"]', "return [0]")],
)
def test_payoffs_that_are_not_as_declared_are_refused(write, old, new):
    game = write("g.py", games.KUHN.replace(old, new))
    for command in (("check", game), ("compare", game, "random", "random", *FLAGS)):
        ran = cardfold(*command)
        assert ran.exit_code == 1 and "`payoff_range`" in ran.output


@pytest.mark.slow
@pytest.mark.parametrize("together", [False, True])
def test_the_intervals_of_graded_payoffs_cover_as_they_claim(together):
    rng, skills = np.random.default_rng(1), np.array([0.05, 0.02, 0, 0, -0.04])

    def fit(games):
        tables = np.resize(schedule(5, 3, games, "s"), (games, 3))
        paid = 0.5 + skills[tables] + rng.uniform(-0.2, 0.2, tables.shape)
        paid = paid.mean(axis=1)[:, None] + 0 * paid if together else paid
        (ratings := Ratings(5, 3, graded=True)).add(tables, paid / 3)
        return ratings.fit()

    true = fit(100_000)[:, 0]
    _, low, high = np.array([fit(300) for _ in range(100)]).transpose(2, 0, 1)
    assert true[0] > true[1] > true[2] > true[4]
    assert np.mean((low <= true) & (true <= high)) >= 0.93


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("kind", ["bot", "program"])
@pytest.mark.parametrize("command", ["compare", "league"])
def test_a_bot_that_cannot_load_stops_all(request, tmp_path, bot, command, kind, jobs):
    broken = request.getfixturevalue(kind)(on_import="def (:", name="broken.py")
    sound = bot("open('played', 'w')")
    ran = cardfold(command, GOOFSPIEL, sound, broken, "--jobs", jobs)
    assert (ran.exit_code, ran.stdout) == (1, "") and f"{broken} cannot start" in ran.stderr
    assert "SyntaxError" in ran.stderr or (kind, jobs) == ("program", 2)  # then on the real stderr
    assert not (tmp_path / "played").exists()


@pytest.mark.parametrize("fault", ["1 / 0", "if view['turn'] == 13: return None"])
def test_one_that_faults_in_every_game_is_never_ahead(bot, fault):
    faulty = bot(fault, MATCHER, "faulty.py")
    weak = bot(move='view["legal_moves"][-1 if view["state"]["prize"] < 7 else 0]', name="weak.py")
    found = judged("compare", GOOFSPIEL, faulty, weak, "--games", 200)
    assert found["verdict"] != "better" and found["forfeits"] == [found["games"], 0]
    assert found["win_rates"][0] == 0 and found["lead"] is None
    table = judged("league", GOOFSPIEL, faulty, weak, "random", "--games", 60)["table"]
    assert table[-1]["bot"] == faulty and table[-1]["rating"] < table[-2]["rating"]


@pytest.mark.parametrize("count", [2, 3, 7, 60])
def test_nor_ahead_of_one_that_always_loses(write, bot, yes_and_no, count):
    bots = (bot("1 / 0"), "no.py", "yes.py", "random", "random")
    table = judged("league", write("g.py", games.TOGETHER), *bots, "--games", count)["table"]
    ratings = [row["rating"] for row in table]
    assert ratings == sorted(ratings, reverse=True)
    assert table[-1]["bot"] == "bot.py" or not any(row["faults"] for row in table)


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "is_enough"), [(16, True), (24, False)])
def test_too_few_open_files_are_no_fault_of_the_bots(bot, bots, is_enough):
    command = [CARDFOLD, "league", GOOFSPIEL, *[bot()] * bots, "--games", 32, *FLAGS]
    ran = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )
    if is_enough:
        assert (ran.returncode, ran.stderr) == (0, "")
    else:
        assert (ran.returncode, ran.stdout) == (1, "")
        assert "`ulimit -n`" in ran.stderr and "bot.py" not in ran.stderr
