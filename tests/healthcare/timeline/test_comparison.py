from datetime import UTC, date, datetime

import numpy as np
import pytest
from scipy import stats

from harness.simulated_changes import PIVOT, World, trials
from healthcare.timeline import uncertainty, words
from healthcare.timeline.comparison import Why, compare
from tests.healthcare.timeline.days import day_of, range_of

MORNING, EVENING = dict.fromkeys(range(9, 12), 0.05), dict.fromkeys(range(17, 20), 0.4)
FORTNIGHTS = range(-14, 15)


@pytest.mark.parametrize(
    ("before", "after", "correlation", "effect"),
    [(14, 14, 0, 1), (14, 14, 0.6, 1), (7, 7, 0.4, 0.5), (28, 7, 0.6, 1.5)],
)
def test_the_interval_holds_the_truth_as_often_as_it_claims(before, after, correlation, effect):
    results = trials(World(before, after, correlation, effect), 400)
    covered = [result.low <= truth <= result.high for result, truth in results]
    assert len(covered) > 350
    assert np.mean(covered) >= 0.93  # Two standard errors under 95%.


def test_the_interval_is_narrow_enough_to_show_that_distress_halved():
    results = trials(World(28, 28, correlation=0.3, effect=0.5), 100)
    assert np.mean([result.high < 0 for result, _ in results]) >= 0.85


def test_without_correlation_and_with_equal_spreads_it_is_welchs_interval(monkeypatch):
    monkeypatch.setattr(uncertainty, "_CORRELATIONS", np.zeros(1))
    samples = [stats.zscore(np.random.default_rng(0).normal(size=days), ddof=1) for days in (6, 11)]
    runs = (
        uncertainty.Run(np.arange(len(each), dtype=float), each, np.full(len(each), 1 / len(each))) for each in samples
    )
    low, high = stats.ttest_ind(*samples, equal_var=False).confidence_interval()
    assert uncertainty.margin(*runs) == pytest.approx((high - low) / 2, rel=1e-3)


def test_more_clips_of_the_same_days_make_it_no_surer():
    def margin(slots):
        shares = (dict.fromkeys(range(8, 20), 0.1 * (offset % 3)) for offset in FORTNIGHTS)
        return compare(
            range_of(day_of(n, each, slots=slots) for n, each in zip(FORTNIGHTS, shares, strict=True)), PIVOT
        ).margin

    assert margin(360) == pytest.approx(margin(40))


def test_no_longer_being_seen_in_the_hard_evenings_is_not_an_improvement():
    result = compare(range_of(day_of(n, MORNING | EVENING if n < 0 else MORNING) for n in FORTNIGHTS), PIVOT)
    assert (result.hours, result.difference, result.is_clear) == ([9, 10, 11], pytest.approx(0), False)


def test_being_seen_on_fewer_evenings_is_not_one_either():
    result = compare(range_of(day_of(n, MORNING | EVENING if n < 5 else MORNING) for n in FORTNIGHTS), PIVOT)
    assert (len(result.hours), result.difference, result.is_clear) == (6, pytest.approx(0), False)


def test_the_day_of_the_change_is_on_neither_side():
    shares = {n: {9: 0.2 + 0.05 * (n % 2) if n < 0 else 0.05} for n in FORTNIGHTS} | {0: {9: 1}}
    result = compare(range_of(day_of(n, each) for n, each in shares.items()), PIVOT)
    assert words.verdict(result) == "Looked distressed less after"
    assert (
        "on 14 days before 1 Dec 2026, and 5% on 14 days after. The difference is \u221217.5"
        in words.before_and_after(result)
    )


@pytest.mark.parametrize(
    ("days", "retaken", "why", "says"),
    [
        ([day_of(n, MORNING) for n in range(-14, 5)], [], Why.TOO_FEW_DAYS, "Days before: 14. Days after: 4."),
        ([day_of(n, MORNING, slots=100) for n in FORTNIGHTS], [], Why.TOO_FEW_DAYS, "Days before: 0."),
        ([day_of(n, MORNING if n < 0 else EVENING) for n in FORTNIGHTS], [], Why.HOURS_DIFFER, "different hours"),
        (
            [day_of(n, MORNING) for n in FORTNIGHTS],
            [datetime(2026, 12, 1, 9, tzinfo=UTC)],
            Why.RESTING_FACE_CHANGED,
            "again on 1 Dec",
        ),
        ([day_of(n, MORNING, model=f"m-{n > 3}") for n in FORTNIGHTS], [], Why.MODEL_CHANGED, "changed by 5 Dec"),
    ],
)
def test_it_declines_and_says_why(days, retaken, why, says):
    result = compare(range_of(days, retaken), date(2026, 12, 1))
    assert result.why == why
    assert says in words.before_and_after(result)
