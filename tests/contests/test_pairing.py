"""Who meets whom, in a model of a contest in which each game takes its slowest player's time."""

from collections import Counter
from heapq import heappop, heappush
from itertools import combinations
from random import Random

import pytest

from cardfold.arena.pairing import Pairing


def contest(games, entrants, seats=4, house=0, keeps_level=True, slow=(), late=(), people=()):
    pairing, rng, playing, seated, time = Pairing(seats, house, keeps_level), Random(1), [], [], 0
    while len(seated) < games:
        everyone = range(house, house + entrants)
        present = {
            n: 1 if n in people else 4
            for n in everyone
            if n not in late or len(seated) > games // 2
        }
        for lineup in pairing.tables(present, games - len(seated)):
            pairing.seat(lineup)
            takes = 20 if set(lineup) & set(slow) else 1
            heappush(playing, (time + takes * rng.uniform(1, 2), lineup))
            seated.append(lineup)
        busy = Counter(n for _, lineup in playing for n in lineup if n >= house)
        assert max(busy.values()) <= 4
        time, lineup = heappop(playing)
        pairing.leave(lineup)
    return seated


def games_of(seated):
    return Counter(entrant for lineup in seated for entrant in lineup)


@pytest.mark.parametrize(
    ("entrants", "seats", "house"), [(30, 4, 0), (5, 4, 1), (8, 2, 2), (7, 6, 0)]
)
def test_games_seats_and_opponents_are_balanced(entrants, seats, house):
    seated, everyone = contest(1_500, entrants, seats, house), range(entrants + house)
    assert all(len(set(lineup)) == seats for lineup in seated)
    games, sat = games_of(seated), Counter(pair for one in seated for pair in enumerate(one))
    met = Counter(pair for lineup in seated for pair in combinations(sorted(lineup), 2))
    meetings = [met[pair] for pair in combinations(everyone, 2) if pair[1] >= house]
    own = [games[n] for n in everyone[house:]]
    assert max(own) - min(own) <= 4 and min(meetings) > 0.6 * max(meetings)
    assert all(abs(sat[s, n] - games[n] / seats) <= 4 for s in range(seats) for n in everyone)


def test_in_a_tournament_the_slow_and_the_late_get_their_share():
    seated = contest(600, 12, slow=[0], late=[1])
    games = games_of(seated)
    assert min(games[0], games[1]) > 0.8 * max(games.values())


def test_bots_do_not_wait_for_one_who_takes_a_game_at_a_time():
    games = games_of(contest(2_000, 12, slow=[0], late=[0], people=[0]))
    assert 5 < games[0] < games[5] / 10


def test_tables_that_are_only_proposed_leave_no_trace():
    pairing, present = Pairing(3, 1, True), dict.fromkeys(range(1, 9), 4)
    assert pairing.tables(present, 6) == pairing.tables(present, 6) != []


def test_in_a_ladder_nobody_waits_for_them_and_they_meet_all():
    seated = contest(2_000, 12, keeps_level=False, slow=[0], late=[1, 2])
    games = games_of(seated)
    assert games[5] > 2 * games[0] > 100
    rivals = games_of(lineup for lineup in seated if 1 in lineup)
    assert len(rivals) == 12 and rivals[2] < 0.7 * rivals[1]


def test_the_house_fills_a_table_but_never_plays_alone():
    assert set(map(tuple, map(sorted, contest(9, 1, house=1)))) == {(0, 0, 0, 1)}
    assert Pairing(2, 3, True).tables({}, 9) == Pairing(2, 0, True).tables({0: 4}, 9) == []
