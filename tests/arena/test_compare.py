import csv

import numpy as np
import pytest

from cardfold.arena.compare import FEWEST_FOR_POINTS
from cardfold.arena.sequential import SequentialTest, normal_margin
from tests.arena.conftest import GOOFSPIEL, MATCHER, printed
from tests.helpers import cardfold

VALUES = np.array([-1, -0.5, 0, 0.5, 1])


def compare(*arguments):
    return printed(cardfold("compare", *arguments, "--seed", "s", "--json", "--move-seconds", 99))


def trials(chances, count, size):
    rng = np.random.default_rng(1)
    for _ in range(count):
        (test := SequentialTest()).add(rng.choice(VALUES, size, p=chances))
        yield test


@pytest.mark.parametrize("chances", [[0.1, 0.02, 0.76, 0.02, 0.1], [0.2, 0, 0.4, 0.4, 0]])
@pytest.mark.slow
def test_equals_get_a_false_verdict_at_most_one_time_in_twenty(chances):
    assert 0 < sum(test.decided for test in trials(chances, 1000, 2000)) <= 50


def test_the_interval_holds_where_the_test_stops():
    tests = list(trials([0.1, 0, 0.75, 0, 0.15], 200, 10_000))
    intervals = [test.interval() for test in tests]
    assert all(test.decided for test in tests) and np.median([t.size for t in tests]) < 1500
    assert sum(low <= 0.05 <= high for low, high in intervals) >= 190
    assert all(low * high > 0 for low, high in intervals)


def test_the_interval_for_points_holds_at_all_times():
    values, sizes = np.random.default_rng(1).exponential(9, (400, 3000)) - 9, np.arange(1, 3001)
    means = values.cumsum(axis=1) / sizes
    sds = np.sqrt(np.maximum(0, (values**2).cumsum(axis=1) / sizes - means**2))
    missed = abs(means) > sds * [normal_margin(1, size) for size in sizes]
    assert 0 < missed[:, FEWEST_FOR_POINTS - 1 :].any(axis=1).sum() <= 20


def test_it_stops_at_the_same_place_however_the_differences_come():
    differences = np.random.default_rng(2).choice(VALUES, 9000, p=[0.1, 0, 0.76, 0, 0.14])
    whole, piecemeal = SequentialTest(), SequentialTest()
    taken = sum(map(piecemeal.add, np.array_split(differences, 700)))
    assert whole.add(differences) == taken < 9000
    assert whole.interval() == piecemeal.interval()


def test_both_play_the_same_seats_of_the_same_deals(tmp_path):
    found, shares, leads = compare("twelve_days", "greedy", "random"), [], []
    assert found["verdict"] == "better" and found["games"] < 100
    assert 0 < found["ci95"][0] < found["difference"] < found["ci95"][1]
    for bot in ("greedy", "random"):
        flags = ("--players", f"{bot},greedy,greedy,greedy", "--shuffle-seats", "--seed", "s")
        flags += ("--games", found["games"], "--json", "--csv", tmp_path / bot)
        shares.append(printed(cardfold("simulate", "twelve_days", *flags))["players"][0])
        leads.append(list(csv.DictReader((tmp_path / bot).read_text().splitlines())))
    assert found["win_rates"] == pytest.approx([one["win_rate"] for one in shares])
    assert found["difference"] == pytest.approx(shares[0]["win_rate"] - shares[1]["win_rate"])
    gains = []
    for new, old in zip(*leads, strict=True):
        seat = [old[f"seat_{seat}_bot"] for seat in range(4)].index("random")
        scores = ([int(row[f"seat_{n}_score"]) for n in range(4)] for row in (new, old))
        now, then = (own.pop(seat) - max(own) for own in scores)
        gains.append(now - then)
    assert found["lead"]["difference"] == pytest.approx(np.mean(gains))


@pytest.mark.slow
def test_the_verdict_is_the_same_on_any_number_of_cores_and_is_told_in_words(bot):
    better = bot(move=MATCHER)
    found = compare(GOOFSPIEL, "random", better, "--jobs", 1)
    assert found["verdict"] == "worse" and found["lead"]["difference"] < 0
    assert compare(GOOFSPIEL, "random", better, "--jobs", 2) == found
    told = cardfold("compare", GOOFSPIEL, better, "random", "--jobs", 1, "--seed", "s").stdout
    assert "bot.py is better than random." in told and "points a game" in told


def test_a_bot_is_no_better_than_itself():
    found = compare("twelve_days_of_christmas", "greedy", "greedy", "--games", 3000)
    assert (found["verdict"], found["games"], found["difference"]) == ("undecided", 3000, 0)
    assert -0.005 < found["ci95"][0] < 0 < found["ci95"][1] < 0.005 and found["lead"] is None


def test_faults_are_part_of_the_verdict(bot):
    ran = cardfold("compare", GOOFSPIEL, bot("1 / 0"), "random", "--games", 9, "--jobs", 1)
    assert ran.exit_code == 0 and "`random` made some of the moves of bot.py" in ran.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("twelve_days greedy gredy", 'Did you mean "greedy"'),
        ("twelve_days greedy random --against greedy", "takes 3 to 6 players, not 2"),
        ("twelve_dais greedy random", 'Did you mean "twelve_days"'),
        ("twelve_days greedy random --move-seconds 0", "seconds above 0"),
        ("twelve_days greedy random --move-seconds nan", "seconds above 0"),
        ("twelve_days greedy random --games 0", "games: Must be"),
    ],
)
def test_bad_input(flags, cause):
    ran = cardfold("compare", *flags.split())
    assert ran.exit_code and cause in ran.stderr, ran.stderr
