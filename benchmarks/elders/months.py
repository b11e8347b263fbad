"""The slow-change signal, on daily shares drawn from a simple model: no faces are read for these."""

from datetime import date, timedelta
from statistics import median

import numpy as np
from numpy.random import Generator

from healthcare.alerts.drift import FEWEST_DAYS, NEWEST_LEFT_OUT, signals

DAYS, SETTLING_DAYS = 365, 35
USUAL_SHARE = (0.02, 0.2)
DAY_TO_DAY, CARRIED_OVER = 0.4, 0.3
"""The spread of a day's logarithm, and its correlation with the day before."""
RISE, RISE_DAYS, WATCHED_DAYS = 0.1, 14, 28
FIRST = date(2027, 1, 1)


def slow_change_figures(residents: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    false = sum(len(signals(_shares(rng, DAYS, rise=0))) for _ in range(residents))
    begins = FIRST + timedelta(SETTLING_DAYS)
    delays = []
    for _ in range(residents):
        found = signals(_shares(rng, SETTLING_DAYS + WATCHED_DAYS, rise=RISE))
        delays += [(each.noticed_on - begins).days for each in found if each.noticed_on >= begins][:1]
    return {
        "false_signals_per_resident_month": round(false / residents / ((DAYS - FEWEST_DAYS - NEWEST_LEFT_OUT) / 30), 3),
        "rises_noticed": len(delays) / residents,
        "median_days_to_notice": median(delays),
    }


def _shares(rng: Generator, days: int, rise: float) -> dict[date, float]:
    usual, wander, shares = rng.uniform(*USUAL_SHARE), rng.normal(), {}
    for day in range(days):
        wander = CARRIED_OVER * wander + (1 - CARRIED_OVER**2) ** 0.5 * rng.normal()
        level = usual + rise * min(1, max(0, day - SETTLING_DAYS) / RISE_DAYS)
        shares[FIRST + timedelta(day)] = min(1.0, float(level * np.exp(DAY_TO_DAY * wander - DAY_TO_DAY**2 / 2)))
    return shares
