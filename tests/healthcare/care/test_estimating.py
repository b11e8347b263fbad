from collections import Counter
from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from healthcare.care import estimates, intervals, sampling
from healthcare.care.counting import Alerted, Checked, Counts, Found, Met, count
from healthcare.care.sampling import Budget, Recent

NOON = datetime(2027, 1, 12, 12, tzinfo=UTC)
OSLO = ZoneInfo("Europe/Oslo")
quickly = settings(max_examples=40, derandomize=True, deadline=None)


def at(minute):
    return NOON + timedelta(minutes=minute)


def alert(minute, *, confirmed=True, in_time=True):
    return Alerted(at(minute), at(minute + 15), confirmed, in_time)


@pytest.mark.parametrize(
    ("alerts", "found_at", "caught_unverified_missed_false"),
    [
        ([alert(0), alert(30)], [10, 70], (1, 0, 0, 0)),
        ([alert(5)], [0], (1, 0, 0, 0)),
        ([alert(30)], [0, 1], (0, 0, 1, 0)),
        ([alert(0)], [80], (1, 0, 1, 0)),
        ([alert(0, confirmed=False)], [30], (0, 0, 1, 1)),
        ([alert(0, confirmed=False)], [10], (1, 0, 0, 0)),
        ([alert(0, confirmed=False, in_time=False)], [], (0, 1, 0, 0)),
    ],
)
def test_an_episode_counts_once_for_whoever_knew_first(alerts, found_at, caught_unverified_missed_false):
    day, night = count(alerts, [Found(at(minute), True) for minute in found_at], [], UTC, days=1, read=1)
    assert (day.caught, day.unverified, day.missed_in_view, day.false_alerts) == caught_unverified_missed_false
    assert night == Counts(8, 8)


@quickly
@given(st.sampled_from([(1, 12), (3, 27), (10, 30)]), st.integers(1, 8), st.integers(0, 8), st.integers().map(str))
def test_every_shift_asks_as_often_as_its_budget_even_when_the_clocks_change(day, by_day, by_night, seed):
    start, budget = datetime(2027, *day, 6, tzinfo=OSLO), Budget(by_day, by_night)
    span = start.astimezone(UTC), (start + timedelta(days=1)).astimezone(UTC)
    rounds = list(sampling.rounds_between(*span, budget, OSLO, seed))
    assert Counter(each.shift_starts_at.astimezone(OSLO).hour for each, _ in rounds) == +Counter(
        {6: by_day, 14: by_day, 22: by_night}
    )
    assert all(sampling.round_at(due_at, budget, OSLO) == each for each, due_at in rounds)


def test_those_with_signs_are_visited_more_and_the_weights_undo_that():
    candidates = {1: Recent(60, 0), 2: Recent(0, 0), 3: Recent(60, 30)}
    two_hours, chance = sampling.round_at(NOON, Budget(4, 4), UTC), Random(0)
    choices = [sampling.choose(candidates, two_hours, chance) for _ in range(5000)]
    assert [each for each, _ in Counter(each.resident_id for each in choices).most_common()] == [3, 2, 1]
    for resident_id in candidates:
        hours = sum(each.stands_for_hours for each in choices if each.resident_id == resident_id)
        assert hours == pytest.approx(2 * 5000, rel=0.1)


def test_a_spot_check_stands_for_the_distress_that_nobody_noticed():
    checked = [Checked(False, False, 100, 1000, 10_000)]  # Half the requests were declined.
    counts = Counts(hours=2000, caught=90, out_of_view=10, checked=checked, unnoticed=[Met(NOON, False, 10)] * 10)
    shares = estimates.of_all_distress(counts)
    assert [each.value for each in shares] == pytest.approx([0.18, 0, 0.82])  # 200 hours are 400 episodes.
    assert shares.caught.low < 0.1 < 0.3 < shares.caught.high


def test_a_few_calm_checks_prove_nothing():
    counts = Counts(hours=40_000, caught=400, checked=[Checked(False, False, 20, 800, 32_000)])
    shares = estimates.of_all_distress(counts)
    assert (shares.caught.low < 0.1, estimates.is_enough(counts, shares)) == (True, False)


@quickly
@given(st.integers(0, 60), st.integers(6, 200))
def test_the_intervals_agree_with_scipy(part, more):
    whole = part + more
    assert intervals.share(part, whole)[1:] == pytest.approx(
        stats.binomtest(part, whole).proportion_ci(method="wilson")
    )
    exact = stats.gamma.ppf(0.025, part) if part else 0, stats.gamma.ppf(0.975, part + 1)
    assert intervals.rate(part, 1)[1:] == pytest.approx(exact, abs=0.03)
    assert stats.binom.cdf(intervals.middle(range(whole)).low, whole, 0.5) <= 0.0255
