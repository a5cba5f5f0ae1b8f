import csv
import json
from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest

from cardfold.arena.ratings import ELO, Ratings
from cardfold.arena.schedule import schedule, scheduled
from tests.arena.conftest import GOOFSPIEL, MATCHER, lines, printed
from tests.helpers import cardfold, loaded, play_out


def league(*arguments):
    return cardfold("league", *arguments, "--seed", "s")


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.parametrize(
    ("entrants", "seats", "games"),
    [(2, 2, 7), (4, 4, 100), (5, 4, 9000), (6, 4, 600), (7, 3, 71), (9, 6, 1000), (30, 4, 3010)],
)
def test_the_schedule_is_balanced_in_games_seats_and_rivals(entrants, seats, games):
    tables = scheduled(schedule(entrants, seats, games, "s"), range(games)).tolist()
    assert all(len(set(table)) == seats for table in tables)
    sat = Counter(place for table in tables for place in enumerate(table))
    played = Counter(entrant for table in tables for entrant in table)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert (len(sat), len(met)) == (entrants * seats, comb(entrants, 2))
    for counts, most in ((sat, 1), (played, 2), (met, 3)):
        assert max(counts.values()) - min(counts.values()) <= most


@pytest.mark.parametrize("strengths", [[1, 1, 1, 1], [9, 3, 2, 1, 1, 0.01], [300, 1, 1, 1]])
@pytest.mark.slow
def test_the_intervals_cover_as_they_claim(strengths):
    strengths, rng, covered = np.array(strengths), np.random.default_rng(1), []
    tables = schedule(len(strengths), 4, 300, "s")
    for _ in range(200):
        winners = (np.log(strengths[tables]) + rng.gumbel(size=tables.shape)).argmax(axis=1)
        (ratings := Ratings(len(strengths), 4)).add(tables, np.eye(4, dtype=int)[winners])
        _, low, high = ratings.fit().T
        true = ELO * np.log(strengths / strengths.mean())
        covered.append((low <= true) & (true <= high))
    assert 0.93 <= np.mean(covered) <= 0.97 and np.mean(covered, axis=0).min() >= 0.9


def test_the_table_and_the_files_tell_of_the_same_games(tmp_path):
    flags = ("twelve_days", "random", "Greedy", "random", "greedy", "random", "--games", 40)
    table = printed(league(*flags, "--json", "--csv", tmp_path / "kernel", "--jobs", 2))["table"]
    assert {row["bot"] for row in table[:2]} == {"Greedy", "greedy"}
    assert [row["rating"] for row in table] == sorted((r["rating"] for r in table), reverse=True)
    assert all(
        row["games"] == 32 and row["ci95"][0] < row["rating"] < row["ci95"][1] for row in table
    )
    assert sum(row["win_rate"] * row["games"] for row in table) == pytest.approx(40)

    files = [
        word for name in ("csv", "records", "table") for word in (f"--{name}", tmp_path / name)
    ]
    assert printed(league(*flags, "--json", *files, "--jobs", 1))["table"] == table
    assert rows(tmp_path / "csv") == rows(tmp_path / "kernel")
    for row, record in zip(rows(tmp_path / "csv"), lines(tmp_path / "records"), strict=True):
        assert play_out(loaded(**record)).result == record["result"]
        assert row["seat_3_bot"] == record["players"][3]["kind"]
    saved = rows(tmp_path / "table")
    assert [float(row["rating_low"]) for row in saved] == [row["ci95"][0] for row in table]
    assert all(float(row["seconds_a_move"]) > 0 for row in saved)


@pytest.mark.slow
def test_the_table_is_the_same_on_any_number_of_cores(bot, program):
    bots = (bot(move="rng.choice(view['legal_moves'])"), "random", program(move=MATCHER))
    flags = (GOOFSPIEL, *bots, "--games", 90, "--move-seconds", "none", "--json")
    one = printed(league(*flags, "--jobs", 1))
    assert one == printed(league(*flags, "--jobs", 3))
    assert one["table"][0]["bot"] == bots[2]


def test_faulty_entries_do_not_stop_a_class(tmp_path, bot):
    bots = (bot("1 / 0", name="=a.py"), bot("time.sleep(0.002)", name="[b].py"))
    flags = ("--games", 12, "--jobs", 1, "--table", "table", "--move-seconds", "none")
    ran = league(GOOFSPIEL, *bots, *flags)
    table = {row["bot"]: row for row in rows(tmp_path / "table")}
    assert {name: (r["faults"], r["retired"], r["forfeits"]) for name, r in table.items()} == {
        "'=a.py": ("65", "true", "12"),
        "[b].py": ("0", "false", "0"),
    }
    assert float(table["[b].py"]["seconds_a_move"]) > 0.002
    assert all(part in ran.stdout for part in ("[b].py", "65, retired", " ms"))
    assert ran.exit_code == 0 and "ZeroDivisionError" in ran.stderr


def test_a_league_that_is_cut_short_has_a_table(bot):
    bots = (bot("if view['deal'] > 5: 1 / 0"), *["random"] * 19)
    ran = league(GOOFSPIEL, *bots, "--on-fault", "stop", "--jobs", 1, "--json")
    table = json.loads(ran.stdout)["table"]
    assert (ran.exit_code, len(table)) == (1, 20) and sum(row["games"] for row in table) >= 12


def test_entrants_without_a_game_are_still_listed():
    table = printed(league("war", *["random"] * 5, "--seats", 2, "--games", 1, "--json"))["table"]
    assert Counter(row["win_rate"] for row in table) == {1: 1, 0: 1, None: 3}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("greedy random random --seats 4", "need 4 bots or more, not 3"),
        ("greedy random --seats 2", "takes 3 to 6 players"),
        ("greedy random bot.rb", "write exec:"),
        ("greedy random random --csv same --table same", "a file of their own"),
    ],
)
def test_bad_input(flags, cause):
    ran = league("twelve_days", *flags.split())
    assert (ran.exit_code, cause in ran.stderr) == (1, True), ran.stderr
