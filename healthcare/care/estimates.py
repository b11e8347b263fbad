"""What the counts say about Mien. The report and the pilot benchmark both estimate with this."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from healthcare.care import intervals
from healthcare.care.counting import Counts
from healthcare.care.intervals import TAIL, Estimate

EPISODE_HOURS = (0.25, 1.0)
"""A spot check cannot tell how long distress lasts when nobody comes. The interval allows for a mean in this range."""
DRAWS = 4000
PRIOR = 0.5
"""Jeffreys's, in events. Without it, never having seen something would rule it out."""

ENOUGH_WIDTH, ENOUGH_CHECKS = 0.4, 200
CHECKS_OF_A_RESIDENT = 10
WORKS_FROM, MISSES_FROM, OUT_OF_VIEW_FROM = 0.6, 0.2, 0.35
"""Each is compared with the low end of an interval."""
RETAKE_FROM_FALSE_ALERTS = 2


class Shares(NamedTuple):
    caught: Estimate
    missed_in_view: Estimate
    out_of_view: Estimate


class Advice(Enum):
    MOVE_THE_SENSOR = auto()
    OFTEN_MISSED = auto()
    OFTEN_FALSE = auto()
    WORKS = auto()


def of_recorded_distress(counts: Counts) -> Shares | None:
    """It flatters Mien, which records every alert, while staff record only some of what it misses."""
    parts = (counts.caught, counts.missed_in_view, counts.out_of_view)
    shares = [share for part in parts if (share := intervals.share(part, counts.recorded))]
    return Shares(*shares) if shares else None


def of_all_distress(counts: Counts, episode_hours: tuple[float, float] = EPISODE_HOURS) -> Shares | None:
    """The episodes that were recorded, and those that ended with nobody knowing.

    Weighted spot checks give the hours of distress of which nobody knew. Those hours, over an episode's length, are the
    episodes that ended unnoticed. So it does not matter which episodes staff tend to notice: the rest are sampled.
    The interval comes from draws of every unknown. They are seeded, so the same counts always give the same report.
    """
    if not counts.checked or not (counts.recorded or counts.unverified):
        return None
    chance = np.random.default_rng(0)
    confirmed = counts.alerts_in_time - counts.false_alerts
    recorded = np.array([counts.caught, counts.missed_in_view, counts.out_of_view], float)

    best = recorded.copy()
    best[0] += counts.unverified * (confirmed + PRIOR) / (counts.alerts_in_time + 2 * PRIOR)
    drawn = chance.gamma(recorded + PRIOR, size=(DRAWS, 3))
    drawn[:, 0] += counts.unverified * chance.beta(confirmed + PRIOR, counts.false_alerts + PRIOR, DRAWS)

    shortest, longest = episode_hours
    lengths = np.exp(chance.uniform(np.log(shortest), np.log(longest), DRAWS))
    for column, in_view in ((1, True), (2, False)):
        hours, drawn_hours = _unnoticed_hours(counts, chance, in_view=in_view)
        best[column] += hours / np.sqrt(shortest * longest)
        drawn[:, column] += drawn_hours / lengths

    lows, highs = np.quantile(drawn / drawn.sum(axis=1, keepdims=True), [TAIL, 1 - TAIL], axis=0).tolist()
    each = zip((best / best.sum()).tolist(), lows, highs, strict=True)
    return Shares(*(Estimate(value, min(low, value), max(high, value)) for value, low, high in each))


def is_enough(counts: Counts, shares: Shares | None) -> bool:
    return shares is not None and counts.checks >= ENOUGH_CHECKS and shares.caught.width <= ENOUGH_WIDTH


def false_alerts_a_week(counts: Counts, weeks: float) -> Estimate | None:
    """Alerts that nobody reached in time are taken to be false as often as the others."""
    return intervals.rate(counts.false_alerts, weeks * (counts.alerts_in_time / counts.alerts if counts.alerts else 1))


def advice_for(counts: Counts, *, false_since_resting_face: int) -> Advice | None:
    """For one resident. None while too little is known. Mien is not said to work for someone whom nobody checked."""
    in_view = counts.caught + counts.missed_in_view
    if _at_least(counts.out_of_view, counts.recorded) >= OUT_OF_VIEW_FROM:
        return Advice.MOVE_THE_SENSOR
    if counts.missed_in_view > 1 and _at_least(counts.missed_in_view, in_view) >= MISSES_FROM:
        return Advice.OFTEN_MISSED
    if false_since_resting_face >= RETAKE_FROM_FALSE_ALERTS and 2 * counts.false_alerts >= counts.alerts_in_time:
        return Advice.OFTEN_FALSE
    if counts.checks >= CHECKS_OF_A_RESIDENT and _at_least(counts.caught, in_view) >= WORKS_FROM:
        return Advice.WORKS
    return None


def _at_least(part: int, whole: int) -> float:
    return share.low if (share := intervals.share(part, whole)) else 0


def _unnoticed_hours(
    counts: Counts, chance: np.random.Generator, *, in_view: bool
) -> tuple[float, NDArray[np.float64]]:
    """The weighted sum, and draws of it: a gamma distribution with its mean and variance, plus the prior."""
    checked_hours = sum(each.hours for each in counts.checked)
    scale = counts.hours / checked_hours
    met = scale * np.array([each.stands_for_hours for each in counts.unnoticed if each.in_view == in_view])
    drawn = np.zeros(DRAWS)
    if alike := [each for each in counts.checked if each.in_view == in_view]:
        hours, squares = sum(each.hours for each in alike), sum(each.hours_squared for each in alike)
        drawn += chance.gamma(PRIOR * hours / checked_hours, scale * squares / hours, DRAWS)
    if met.sum():
        drawn += chance.gamma(met.sum() ** 2 / (met @ met), met @ met / met.sum(), DRAWS)
    return float(met.sum()), drawn
