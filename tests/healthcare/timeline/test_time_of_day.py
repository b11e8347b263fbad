import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.simulated_hours import NIGHT, World, is_right, named_hours
from healthcare.timeline import time_of_day, words
from tests.healthcare.timeline.days import day_of


def what_stands_out(days):
    return time_of_day.what_stands_out(time_of_day.DaysByHour.of(list(days)))


def days_with(share_at, count):
    return [day_of(n, {hour: share_at(n, hour) for hour in range(24)}) for n in range(count)]


@pytest.mark.parametrize(("hard", "found"), [({16, 17, 18, 19}, (16, 20)), ({23, 0}, (23, 1))])
def test_the_hard_hours_are_found_across_midnight_too(hard, found):
    hours, _run = what_stands_out(days_with(lambda n, hour: 0.3 if hour in hard else 0.05, 7))
    assert (hours.starts, hours.ends, hours.share, hours.other_share) == pytest.approx((*found, 0.3, 0.05))


@pytest.mark.parametrize("count", [7, 30])
def test_one_bad_evening_is_no_pattern(count):
    assert not any(what_stands_out(days_with(lambda n, hour: 0.9 if (n, hour) == (3, 18) else 0.05, count)))


def test_two_weeks_of_bad_nights_are_named_with_their_days():
    month = time_of_day.DaysByHour.of(days_with(lambda n, hour: 0.4 if n >= 16 and hour in NIGHT else 0.05, 30))
    assert words.time_of_the_day(month) == (
        "From 17 Dec 2026 to 30 Dec 2026, the face looked distressed most from 22:00 to 06:00: "
        "40% of the time read, against 5% at other hours. On the other days, those hours had 5%."
    )


def test_a_week_of_bad_nights_is_named_beside_evenings_that_are_always_hard():
    month = days_with(lambda n, hour: 0.3 if 16 <= hour < 20 or (n >= 23 and 1 <= hour < 4) else 0.05, 30)
    always, run = what_stands_out(month)
    assert (always.hours, run.hard.hours, run.first) == ({16, 17, 18, 19}, {1, 2, 3}, month[23].date)


def test_a_week_of_bad_nights_is_found_among_noisy_days():
    assert sum(is_right(named, NIGHT) for named in named_hours(World(NIGHT), 20, seed=3)) >= 18


def test_chance_alone_seldom_makes_a_pattern_in_a_month():
    chance = np.random.default_rng(0)
    months = ([day_of(n, dict(enumerate(chance.gamma(1, 0.06, 14), 7))) for n in range(30)] for _ in range(100))
    assert sum(any(what_stands_out(month)) for month in months) <= 5


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.sets(st.integers(0, 23)), min_size=10, max_size=40), st.sampled_from([0, 0.1, 1]))
def test_a_steady_face_has_no_hard_hours_whenever_it_was_seen(days, level):
    assert not any(what_stands_out(day_of(n, dict.fromkeys(hours, level)) for n, hours in enumerate(days)))
